// One memory: its text, its fields, what can be done to it, and its timeline.

import { get, path, unless } from "./api.js";
import { h, icon } from "./dom.js";
import { correct, erase, retract } from "./edits.js";
import { exactly } from "./format.js";
import { decision, excerpt, facts, foldedText, statusBadge, tagTerms } from "./parts.js";
import { link } from "./route.js";
import { timeline } from "./timeline.js";

const LOOK_ALIKE_COSINE = 0.6;
const WRITTEN = {
  created: "Created: this is a new memory",
  superseded: "Superseded: this replaced an earlier memory",
  skipped: "Skipped: this memory holds the fact already",
};

/** `written` is the answer to the write that led here, if one did. `changed(memoryId, written)` follows an edit. */
export async function memoryDetail(id, written, changed) {
  // A key that may write but not read still sees what became of its write.
  const memory = (await unless(written ? [403] : [], get(path`/memories/${id}`))) ?? written;
  const content = foldedText(memory.content);
  content.classList.add("lead");
  const action = (selector, iconName, name, act) =>
    h(selector, { onclick: () => act(memory, changed) }, icon(iconName), name);
  const successor = memory.superseded_by_memory_id;
  return h(
    "article.detail",
    {},
    h(
      "section",
      {},
      h("h2.label", {}, statusBadge(memory), h("code", {}, memory.id)),
      written && h("div", { role: "status" }, decision(WRITTEN[written.action], written, nearest(written))),
      content,
      fields(memory),
      h(
        "div.actions",
        {},
        !memory.invalidated_at && action("button", "edit", "Correct", correct),
        !memory.invalidated_at && action("button", "retract", "Retract", retract),
        successor && h("a.button", { href: link({ memory: successor }) }, icon("replace"), "Open its replacement"),
        action("button.quiet.danger", "erase", "Delete", erase),
      ),
    ),
    h("section", {}, h("h2.label", {}, "Timeline"), timeline(memory)),
  );
}

/** A new memory's closest neighbour, which the writer may have meant to correct. */
function nearest({ similar: [match] = [] }) {
  if (!match || match.similarity < LOOK_ALIKE_COSINE) return null;
  return h("p", {}, "Also kept: ", h("a", { href: link({ memory: match.id }), dir: "auto" }, excerpt(match.content)));
}

function fields(memory) {
  const filter = (changes, name) => {
    const href = link({ view: null, only: null, q: null, offset: null, memory: null, ...changes });
    return h("a.chip", { href, title: "Show the memories that share this" }, h("bdi", {}, name));
  };
  const metadata = memory.metadata && JSON.stringify(memory.metadata, null, 2);
  return facts({
    Identifier: memory.identifier && filter({ identifier: memory.identifier }, memory.identifier),
    Tags: memory.tags && tagTerms(memory.tags).map((term) => filter({ tags: [term] }, term)),
    Source: memory.source,
    Conversation: memory.source_id,
    Importance: memory.importance,
    Created: exactly(memory.created_at),
    Expires: !memory.invalidated_at && memory.expires_at && exactly(memory.expires_at),
    Retired: memory.invalidated_at && exactly(memory.invalidated_at),
    Metadata: metadata && h("details", {}, h("summary", {}, "Show"), h("pre", {}, metadata)),
  });
}
