// The Memories view: browse a store, or search it.

import { get, send } from "./api.js";
import { h, icon } from "./dom.js";
import { addFact } from "./edits.js";
import { filters } from "./filters.js";
import { ago, sentence } from "./format.js";
import { PAGE_ITEMS, excerpt, firstPageLink, pager, statusBadge, summary, tagTerms, text } from "./parts.js";
import { state } from "./region.js";
import { current, link } from "./route.js";
import { marked, signals } from "./signals.js";
import { row, split } from "./split.js";
import { askForStore } from "./store.js";

const FIRST_HITS = 10;
const MOST_HITS = 100;
const TAGS_IN_ROW = 4;

export function memoriesView(scope) {
  const panes = split(scope, "Memories", (route) => (route.q ? search(scope, route) : browse(scope, route, add)));
  const add = () => addFact(scope.store, current().identifier, panes.changed);
  const addButton =
    scope.store &&
    h("button.primary", { onclick: add, "aria-label": "Add a fact" }, icon("add"), h("span", {}, "Add a fact"));
  const form = filters(addButton, panes.refresher);
  panes.toolbar.append(form.element);
  return {
    element: panes.element,
    show(route) {
      form.show(route);
      panes.show(route);
    },
  };
}

async function browse({ store }, { identifier, tags, retired, offset }, add) {
  if (!store) return askForStore();
  const only = { memory_store_id: store.id, identifier, tags, include_invalidated: Boolean(retired) };
  const page = await get("/memories", { ...only, order: "desc", limit: PAGE_ITEMS, offset });
  if (page.data.length) {
    const item = (memory) => h("li", { "data-retired": Boolean(memory.invalidated_at) }, memoryRow(memory));
    return [pager(page), h("ul.rows", {}, page.data.map(item))];
  }
  if (page.total) return state("search", "The list ends before this page", firstPageLink(page));
  if (identifier || tags.length) return state("search", "No memory passes these filters", clearFilters());
  const advice = "What your agents write to this store appears here.";
  const title = retired ? "This store is empty" : "No valid memories in this store";
  return state("add", title, advice, h("button", { onclick: add }, "Write one yourself"));
}

async function search({ store, projectId }, { q, identifier, tags, more }) {
  const limit = more ? MOST_HITS : FIRST_HITS;
  const { results, degraded, truncated } = await send("POST", "/knowledge/search", {
    query: q,
    project_id: projectId,
    memory_store_ids: store && [store.id],
    identifier,
    tags: tags.length ? Object.fromEntries(tags.map((term) => term.split(/:(.*)/s, 2))) : null,
    limit,
    explain: true,
  });
  const warning = degraded && h("div.note.changed", {}, h("strong", {}, "Matched by keywords"), sentence(degraded));
  if (!results.length) {
    const filtered = (identifier || tags.length > 0) && clearFilters();
    return [warning, state("search", "Nothing found", "Search covers valid memories only.", filtered)];
  }
  const best = Math.max(...results.map(({ score }) => score));
  const item = (hit) => {
    const content = marked(excerpt(hit.content), hit.explain.matched_terms);
    return h("li", {}, memoryRow({ ...hit, id: hit.memory_id }, content), signals(hit, best));
  };
  const mayHaveMore = !more && !truncated && results.length === limit;
  const showMore = mayHaveMore && h("a.button.small", { href: link({ more: 1, memory: null }) }, "Show more");
  const line = results.length === 1 ? "1 match" : `${results.length} matches, best first`;
  return [warning, summary(line, showMore), h("ol.rows", {}, results.map(item))];
}

function memoryRow(memory, content = excerpt(memory.content)) {
  const tags = tagTerms(memory.tags);
  return row(
    memory.id,
    text(content),
    h(
      "div.meta",
      {},
      Boolean(memory.invalidated_at) && statusBadge(memory),
      memory.identifier !== "" && h("bdi.who", {}, memory.identifier),
      ago(memory.created_at),
      tags.slice(0, TAGS_IN_ROW).map((term) => h("bdi.chip", {}, term)),
      tags.length > TAGS_IN_ROW && `+${tags.length - TAGS_IN_ROW}`,
    ),
  );
}

function clearFilters() {
  return h("a.button", { href: link({ identifier: null, tags: [], memory: null }) }, "Clear the filters");
}
