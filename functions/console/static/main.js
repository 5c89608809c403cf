// The console's start: sign in, find the project and store, and show the route's view.

import { session, unless } from "./api.js";
import { fill, h } from "./dom.js";
import { forgetDrafts } from "./edits.js";
import { header } from "./header.js";
import { jobsView } from "./jobs.js";
import { ledgerView } from "./ledger.js";
import { memoriesView } from "./memories.js";
import { Region, state } from "./region.js";
import * as route from "./route.js";
import { findScope } from "./scope.js";
import { signInForm } from "./sign-in.js";

// `make(scope)` gives `{element, show(route)}`. A view lasts until the store or the view changes.
const VIEWS = {
  memories: { name: "Memories", make: memoriesView },
  ledger: { name: "Ledger", make: ledgerView },
  jobs: { name: "Jobs", make: jobsView },
};

const app = document.getElementById("app");
let frame = null; // while signed in: the header, the main region, and the view in it

async function show() {
  const token = route.takeToken();
  if (token) return signIn(token);
  if (!session.isOpen()) return showSignIn();
  closeDialog();
  if (!frame) {
    frame = { header: header(VIEWS, signOut), main: new Region(h("main", { tabindex: -1 })) };
    fill(app, frame.header.element, frame.main.element);
  }
  const wanted = route.current();
  if (frame.view?.element.isConnected && frame.place === placeOf(wanted)) frame.view.show(wanted);
  else await openView(frame, wanted);
}

async function openView(within, wanted) {
  const viewName = Object.hasOwn(VIEWS, wanted.view) ? wanted.view : "memories";
  const visit = (within.visit = {});
  within.view = null;
  fill(within.main.element); // or what is typed meanwhile would go to the store that was left
  await within.main.load(async () => {
    const scope = await unless([404], findScope(wanted));
    if (!scope) return noSuchStore();
    const view = VIEWS[viewName].make(scope);
    if (within === frame && within.visit === visit) arrive(viewName, scope, view);
    return view.element;
  });
}

function arrive(viewName, scope, view) {
  // From here on the address names the store, so that it means the same to whoever is sent it.
  if (scope.store) route.amend({ store: scope.store.id, project: null });
  Object.assign(frame, { view, place: placeOf(route.current()) });
  frame.header.show(viewName, scope);
  document.title = [VIEWS[viewName].name, scope.store?.name, "Factkeep"].filter(Boolean).join(" · ");
  view.show(route.current());
}

function noSuchStore() {
  const home = h("a.button", { href: route.address({}) }, "Go to the default store");
  return state("warning", "There is no such store", "It may have been deleted.", home);
}

function placeOf({ view, project, store }) {
  return route.address({ view, project, store });
}

function showSignIn(refusal) {
  frame = null;
  closeDialog();
  document.title = "Sign in · Factkeep";
  fill(app, signInForm(signIn, refusal)).querySelector("input").focus();
}

function signIn(credential) {
  session.open(credential);
  frame = null;
  show();
}

function signOut() {
  session.close();
  forgetDrafts();
  route.go(route.address({}), { replace: true });
  showSignIn();
}

function closeDialog() {
  document.querySelector("dialog")?.close();
}

session.addEventListener("refused", (event) => showSignIn(event.detail));
addEventListener("hashchange", show);
show();
