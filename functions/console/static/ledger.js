// The Ledger view: every write to a store and how it was decided, newest first.

import { get, path } from "./api.js";
import { fill, h } from "./dom.js";
import { ago } from "./format.js";
import { OUTCOMES, PAGE_ITEMS, badge, choices, excerpt, firstPageLink, pager, text } from "./parts.js";
import { state } from "./region.js";
import { row, split } from "./split.js";
import { askForStore } from "./store.js";

const NAMES = Object.fromEntries(Object.entries(OUTCOMES).map(([outcome, { name }]) => [outcome, name]));

export function ledgerView(scope) {
  const panes = split(scope, "Ledger", (route) => (scope.store ? entries(scope.store, route) : askForStore()));
  const outcomes = choices("Outcome", NAMES);
  fill(panes.toolbar, h("div.line", {}, outcomes.element, panes.refresher));
  return {
    element: panes.element,
    show(route) {
      outcomes.show(route.only);
      panes.show(route);
    },
  };
}

async function entries(store, { only, offset }) {
  const page = await get(path`/memory-stores/${store.id}/assertions`, { outcome: only, limit: PAGE_ITEMS, offset });
  if (page.data.length) return [pager(page), h("ul.rows", {}, page.data.map(entry))];
  return state("clock", "No entries here", "Each write and each retraction leaves one.", firstPageLink(page));
}

function entry({ memory_id: memoryId, content, outcome, reason, created_at: time }) {
  const { name, tone } = OUTCOMES[outcome];
  const body = [
    content === null ? h("p.erased", {}, "The text was deleted.") : text(excerpt(content)),
    h("div.meta", {}, badge(name, tone), ago(time), h("span", {}, reason)),
  ];
  return h("li", {}, memoryId ? row(memoryId, body) : h("div.row", {}, body));
}
