// The bar at the top: the project, the store and the views.

import { fill, h } from "./dom.js";
import { address, go } from "./route.js";

export function header(views, signOut) {
  const pickers = h("div.pickers", {});
  const tabs = h("nav.tabs", { "aria-label": "Views" });
  const element = h(
    "header",
    {},
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the content"),
    h("a.brand", { href: address({}) }, h("img", { src: "/console/icon.svg", alt: "" }), "Factkeep"),
    pickers,
    tabs,
    h(
      "div.account",
      {},
      h("a.button.quiet", { href: "/docs", target: "_blank" }, "API docs"),
      h("button.quiet", { onclick: signOut }, "Sign out"),
    ),
  );

  function show(shown, { projects, projectId, stores, store }) {
    const focused = document.activeElement.id;
    const view = shown === "memories" ? null : shown;
    fill(
      pickers,
      projects.length > 1 && picker("Project", projects, projectId, (id) => address({ view, project: id })),
      store && picker("Store", stores, store.id, (id) => address({ view, store: id })),
    );
    const tab = ([key, { name }]) => {
      const href = address({ view: key !== "memories" && key, store: store?.id, project: !store && projectId });
      return h("a", { id: `tab-${key}`, href, "aria-current": key === shown && "page" }, name);
    };
    fill(tabs, Object.entries(views).map(tab));
    if (focused) document.getElementById(focused)?.focus();
  }

  return { element, show };
}

function picker(label, items, chosenId, addressOf) {
  const sharing = Map.groupBy(items, ({ name }) => name);
  const option = ({ id, name }) =>
    h("option", { value: id, selected: id === chosenId }, sharing.get(name).length > 1 ? `${name} (${id})` : name);
  const onchange = (event) => go(addressOf(event.target.value));
  const select = h("select", { id: `choose-${label}`, "aria-label": label, onchange }, items.map(option));
  return h("label.picker", {}, h("span", {}, label), select);
}
