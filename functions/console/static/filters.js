// The search box and the filters. They change the route, and the route changes them.

import { fill, h, icon } from "./dom.js";
import { current, go, link } from "./route.js";

const TYPING_PAUSE_MS = 300;
const FROM_THE_TOP = { offset: null, more: null, memory: null };

addEventListener("keydown", (event) => {
  const box = document.querySelector("[type=search]");
  if (event.key !== "/" || !box || event.target.closest("input, textarea, select, dialog")) return;
  event.preventDefault();
  box.focus();
  box.select();
});

export function filters(addButton, refresher) {
  const query = h("input", { type: "search", placeholder: "Search by meaning or word", "aria-label": "Search" });
  const identifier = h("input", {
    placeholder: "Identifier",
    "aria-label": "Filter by identifier",
    enterkeyhint: "go",
  });
  const tag = h("input", { placeholder: "Tag, as key:value", "aria-label": "Filter by tag", enterkeyhint: "go" });
  const retired = h("input", { type: "checkbox" });
  const chips = h("div.chips", {});
  let timer = null;
  let typed = null; // the query that typing last put in the address

  function search() {
    clearTimeout(timer);
    timer = null;
    const q = query.value.trim() || null;
    if (!query.isConnected || q === current().q) return;
    // A query that is typed in pieces is one step of the history.
    go(link({ ...FROM_THE_TOP, q }), { replace: typed !== null && typed === current().q });
    typed = q;
  }

  function addTag() {
    if (!tag.value.trim()) return;
    tag.setCustomValidity(/^[^:]+:/.test(tag.value.trim()) ? "" : "Write the tag as key:value.");
    if (!tag.reportValidity()) return;
    const term = tag.value.trim();
    const key = term.slice(0, term.indexOf(":") + 1);
    tag.value = "";
    narrow({ tags: [...current().tags.filter((each) => !each.startsWith(key)), term] });
  }

  function chip(term, _, terms) {
    const onclick = () => {
      tag.focus();
      narrow({ tags: terms.filter((each) => each !== term) });
    };
    return h("button.chip", { onclick, "aria-label": `Remove the filter ${term}` }, h("bdi", {}, term), icon("close"));
  }

  function show(route) {
    // What is being typed is ahead of the address, and keeps its last space.
    if (timer === null && query.value.trim() !== (route.q ?? "")) query.value = route.q ?? "";
    if (route.q !== typed) typed = null;
    identifier.value = route.identifier ?? "";
    retired.checked = Boolean(route.retired) && !route.q;
    retired.disabled = Boolean(route.q);
    fill(chips, route.tags.map(chip));
  }

  query.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_PAUSE_MS);
  });
  onEnter(query, () => {
    search();
    typed = null;
  });
  identifier.addEventListener("change", () => narrow({ identifier: identifier.value.trim() }));
  tag.addEventListener("input", () => tag.setCustomValidity(""));
  onEnter(tag, addTag);
  retired.addEventListener("change", () => narrow({ retired: retired.checked && 1 }));

  const element = h(
    "search",
    {},
    h("div.line", {}, h("div.search-box", {}, icon("search"), query, h("kbd", {}, "/")), addButton),
    h("div.line.filters", {}, identifier, tag, h("label.check", {}, retired, "Include retired"), refresher),
    chips,
  );
  return { element, show };
}

function narrow(changes) {
  go(link({ ...FROM_THE_TOP, ...changes }));
}

function onEnter(input, act) {
  input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && act());
}
