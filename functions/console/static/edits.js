// Changing a store: add, correct, retract and delete. Each ends in `changed(memoryId, written)`.

import { get, path, send, unless } from "./api.js";
import { openDialog } from "./dialog.js";
import { diffText } from "./diff-text.js";
import { fill, h } from "./dom.js";
import { decision, excerpt, field, text, toast } from "./parts.js";
import { failure } from "./region.js";

const SOURCE = "console";
const PREVIEW_PAUSE_MS = 500;
const TAG_LIST = "[^:,]+:[^,]*(,[^:,]+:[^,]*)*";
const FORESEEN = {
  created: "This would be a new memory",
  superseded: "This would replace a memory",
  skipped: "This would be skipped as a repeat",
};

// Unsent text by store or memory, so that neither Escape nor an expired token loses it.
const drafts = new Map();

export function forgetDrafts() {
  drafts.clear();
}

export function addFact(store, usualIdentifier, changed) {
  const content = draftBox(store.id, "");
  const identifier = h("input", { value: usualIdentifier });
  const tags = h("input", { pattern: TAG_LIST, title: "key:value, with commas between tags" });
  const preview = h("div", { role: "status" });
  const claim = () => ({
    memory_store_id: store.id,
    content: content.value.trim(),
    identifier: identifier.value.trim(),
    source: SOURCE,
  });

  let turn = 0; // each keystroke, and sending, outdates the previews before it
  async function previewAfterPause() {
    const mine = ++turn;
    fill(preview);
    await new Promise((resolve) => setTimeout(resolve, PREVIEW_PAUSE_MS));
    if (mine !== turn || !content.isConnected || !claim().content) return;
    const note = await foresee(claim()).catch(failure);
    if (mine === turn) fill(preview, note);
  }
  content.addEventListener("input", previewAfterPause);
  identifier.addEventListener("input", previewAfterPause);

  openDialog({
    title: "Add a fact",
    body: [
      field("Fact", content),
      h("div.pair", {}, field("Identifier", identifier, "whom it is about"), field("Tags", tags, "key:value, …")),
      preview,
    ],
    verb: "Add",
    submit() {
      turn++;
      fill(preview);
      return write(store.id, { ...claim(), tags: parsedTags(tags.value) });
    },
    done: (written) => changed(written.id, written),
  });
}

export function correct(memory, changed) {
  const content = draftBox(memory.id, memory.content);
  const preview = h("div", {});
  const compare = () => {
    const isSame = content.value === memory.content;
    content.setCustomValidity(isSame ? "Change the text first." : "");
    fill(preview, !isSame && diffText(memory.content, content.value));
  };
  content.addEventListener("input", compare);
  compare();
  const claim = () => ({
    memory_store_id: memory.memory_store_id,
    content: content.value,
    supersedes: memory.id,
    source: SOURCE,
    ttl_seconds: memory.expires_at && Math.max(Math.ceil((Date.parse(memory.expires_at) - Date.now()) / 1000), 1),
  });
  const effect = "A new memory takes its place, with its identifier, tags and expiry. This one stays in the timeline.";
  openDialog({
    title: "Correct this memory",
    body: [h("p.muted", {}, effect), field("Fact", content), preview],
    verb: "Save the correction",
    submit: () => write(memory.id, claim()),
    done: (written) => changed(written.id, written),
  });
}

export function retract(memory, changed) {
  const effect = "Search will no longer find it, and it stays in the timeline. This cannot be undone.";
  openDialog({
    title: "Retract this memory?",
    body: [h("blockquote", {}, text(excerpt(memory.content))), h("p.muted", {}, effect)],
    verb: "Retract",
    isFinal: true,
    submit: () => send("POST", path`/memories/${memory.id}/retract`, { expected_version: memory.version }),
    done() {
      toast("The memory was retracted.");
      changed(memory.id);
    },
  });
}

export function erase(memory, changed) {
  const effect = "Its text, and each wording that it absorbed, is erased for good. Memories that it replaced are kept.";
  openDialog({
    title: "Delete this memory?",
    body: [h("blockquote", {}, text(excerpt(memory.content))), h("p.muted", {}, effect)],
    verb: "Delete for good",
    isFinal: true,
    submit: () => send("DELETE", path`/memories/${memory.id}`),
    done() {
      toast("The memory was deleted.");
      changed(null);
    },
  });
}

async function foresee(claim) {
  const foreseen = await send("POST", "/memories", { ...claim, dry_run: true });
  const id = foreseen.matched_memory_id;
  const match = id && (await unless([403, 404], get(path`/memories/${id}`)));
  const shown =
    match && (foreseen.action === "skipped" ? text(excerpt(match.content)) : diffText(match.content, claim.content));
  return decision(FORESEEN[foreseen.action], foreseen, shown);
}

async function write(draftKey, claim) {
  const written = await send("POST", "/memories", claim);
  drafts.delete(draftKey);
  return written;
}

function draftBox(key, initial) {
  const box = h("textarea", { rows: 4, required: true, autofocus: true, dir: "auto" });
  box.value = drafts.get(key) ?? initial;
  box.addEventListener("input", () => drafts.set(key, box.value));
  return box;
}

function parsedTags(list) {
  if (!list) return undefined;
  return Object.fromEntries(list.split(",").map((term) => term.split(/:(.*)/s, 2).map((side) => side.trim())));
}
