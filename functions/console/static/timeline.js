// A memory's history, newest first: what replaced it, what it absorbed, and what it replaced.

import { diffText, newWords } from "./diff-text.js";
import { h, icon } from "./dom.js";
import { ago, number } from "./format.js";
import { lineage } from "./lineage.js";
import { OUTCOMES, foldedText, hasExpired, statusBadge } from "./parts.js";
import { Region } from "./region.js";
import { link } from "./route.js";

const FURTHER = 4;

export function timeline(memory) {
  const region = new Region(h("div.timeline", {}));
  const load = (reach) =>
    region.load(async () => {
      const { versions, memories, isPartial } = await lineage(memory, reach);
      const own = versions.findIndex((each) => each.memory.id === memory.id);
      const more = h("button.small", { onclick: () => load(reach * FURTHER), "data-key": "more" }, "Show more history");
      const section = (version, at) => [
        versions.length > 1 && heading(version.memory, at - own),
        h("ol.events", {}, events(version, memories).reverse()),
      ];
      return [versions.map(section), isPartial && more];
    });
  load(1);
  return region.element;
}

function heading(memory, place) {
  if (place === 0) return h("h3", {}, "This memory");
  const name = place < 0 ? "Later memory" : "Earlier memory";
  return h("h3", {}, h("a", { href: link({ memory: memory.id }) }, name), statusBadge(memory));
}

/** Oldest first. */
function events({ memory, assertions, omitted }, memories) {
  const half = omitted ? assertions.length / 2 : assertions.length;
  const told = (some) => runs(some).map((run) => assertionEvent(run, memory, memories));
  const first = assertions[0]?.outcome === "retracted" ? null : assertions[0]?.content;
  const edited = Boolean(first) && first !== memory.content;
  const successorIsHidden = memory.superseded_by_memory_id && !memories.has(memory.superseded_by_memory_id);
  const all = [...told(assertions.slice(0, half))];
  if (omitted) all.push(event({ icon: "repeat" }, `${number(omitted)} more writes`));
  all.push(...told(assertions.slice(half)));
  if (edited) all.push(event({ icon: "edit" }, "Since edited in place", null, diffText(first, memory.content)));
  if (hasExpired(memory)) all.push(event({ icon: "clock" }, "Expired", memory.expires_at));
  if (successorIsHidden) all.push(event({ icon: "replace" }, "Replaced by a later memory", memory.invalidated_at));
  return all;
}

/** Repeats of one wording that follow each other count as one event. */
function runs(assertions) {
  const found = [];
  for (const each of assertions) {
    const last = found.at(-1);
    const repeats = each.outcome === "skipped" && last?.outcome === "skipped" && last.content === each.content;
    if (repeats) found.pop();
    found.push({ ...each, count: repeats ? last.count + 1 : 1 });
  }
  return found;
}

function assertionEvent(assertion, memory, memories) {
  const { outcome, content, count, reason, similarity, principal_id: writer } = assertion;
  const replaced = memories.get(assertion.superseded_memory_id);
  const title = {
    created: "Created",
    superseded: assertion.declared ? "Corrected an earlier memory" : "Replaced an earlier memory",
    skipped: count > 1 ? `Absorbed ${number(count)} repeats` : "Absorbed a repeat",
    retracted: "Retracted",
  }[outcome];

  let wording = null;
  if (content === null) wording = h("p.erased", {}, "The text was deleted.");
  else if (outcome === "skipped") wording = content !== memory.content && newWords(memory.content, content);
  else if (outcome !== "retracted") wording = replaced ? diffText(replaced.content, content) : foldedText(content);

  const cosine = similarity !== null && outcome !== "created" && h("span.chip", {}, `cosine ${similarity.toFixed(2)}`);
  const why = h("p.why", { title: `Written with the key ${writer}` }, reason, " ", cosine);
  return event(OUTCOMES[outcome], title, assertion.created_at, wording, why);
}

function event({ icon: iconName, tone = "plain" }, title, time, ...body) {
  const head = h("div.line", {}, h("strong", {}, title), time && ago(time));
  return h("li", {}, h(`span.dot.${tone}`, {}, icon(iconName)), h("div", {}, head, body));
}
