// Small pieces that several views share.

import { fill, h, icon } from "./dom.js";
import { number, sentence, shortened } from "./format.js";
import { link } from "./route.js";

const TOAST_MS = 4000;
const EXCERPT_CHARS = 400;
const FOLDED_CHARS = 700;

export const PAGE_ITEMS = 25;
export const OUTCOMES = {
  created: { name: "Created", icon: "add", tone: "good" },
  superseded: { name: "Superseded", icon: "replace", tone: "changed" },
  skipped: { name: "Skipped", icon: "repeat", tone: "calm" },
  retracted: { name: "Retracted", icon: "retract", tone: "bad" },
};

export function badge(name, tone) {
  return h(`span.badge.${tone}`, {}, name);
}

export function statusBadge(memory) {
  if (!memory.invalidated_at) return badge("Valid", "good");
  if (memory.superseded_by_memory_id) return badge("Superseded", "changed");
  return badge(hasExpired(memory) ? "Expired" : "Retired", "plain");
}

export function hasExpired(memory) {
  return memory.invalidated_at !== null && memory.invalidated_at === memory.expires_at;
}

/** Users' text, in its own direction and with its own line breaks. */
export function text(...content) {
  return h("p.text", { dir: "auto" }, content);
}

export function excerpt(content) {
  return shortened(content, EXCERPT_CHARS);
}

/** A whole text; a long one opens on request. */
export function foldedText(content) {
  if (content.length <= FOLDED_CHARS) return text(content);
  const open = () => fill(shown, content).focus({ preventScroll: true });
  const shown = text(excerpt(content), " ", h("button.inline", { onclick: open }, "Show the whole text"));
  shown.tabIndex = -1;
  return shown;
}

export function tagTerms(tags) {
  return Object.entries(tags ?? {}).map(([key, value]) => `${key}:${value}`);
}

/** A list of names and values, without the names that have no value. */
export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    {},
    given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** How a write was, or would be, decided. */
export function decision(title, written, ...more) {
  const warning = written.warning && h("p.warning", {}, icon("warning"), written.warning);
  const tone = OUTCOMES[written.action].tone;
  return h(`div.note.${tone}`, {}, h("strong", {}, title), sentence(written.reason), more, warning);
}

export function field(label, control, hint) {
  return h("label.field", {}, h("span", {}, label, hint && h("small", {}, ` ${hint}`)), control);
}

/** Links that each set the route's `only` to one choice. */
export function choices(label, names) {
  const links = Object.entries({ "": "All", ...names }).map(([only, name]) => [only, h("a", {}, name)]);
  const show = (chosen) => {
    for (const [only, each] of links) {
      each.href = link({ only, offset: null, memory: null });
      each.ariaCurrent = String(only === (chosen ?? ""));
    }
  };
  return {
    element: h(
      "nav.choices",
      { "aria-label": label },
      links.map(([, each]) => each),
    ),
    show,
  };
}

/** The line above a page of rows: its place in the whole, and the ways on. */
export function pager({ offset, limit, total, data }) {
  const end = offset + data.length;
  const step = (name, to, possible) =>
    possible
      ? h("a.button.small", { href: link({ offset: to, memory: null }), "data-key": name }, name)
      : h("span.button.small", { "aria-disabled": "true", tabindex: -1, "data-key": name }, name);
  const steps = [step("Newer", Math.max(offset - limit, 0), offset > 0), step("Older", end, end < total)];
  const place = `${number(offset + 1)}–${number(end)} of ${number(total)}`;
  return summary(place, data.length < total && h("nav", { "aria-label": "Pages" }, steps));
}

export function summary(line, ...controls) {
  return h("div.summary", {}, h("span", { role: "status" }, line), controls);
}

export function firstPageLink({ offset }) {
  return offset > 0 && h("a.button", { href: link({ offset: null }) }, "Go to the first page");
}

export function refreshButton(onclick) {
  return h("button.quiet", { type: "button", onclick, title: "Refresh", "aria-label": "Refresh" }, icon("refresh"));
}

export function toast(message) {
  const shown = h("p", {}, message);
  fill(document.getElementById("toast"), shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}
