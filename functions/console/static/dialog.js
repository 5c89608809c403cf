import { fill, h } from "./dom.js";
import { toast } from "./parts.js";
import { failure } from "./region.js";

/** A modal form. It stays open, with what was typed, until `submit` succeeds; `done` then gets its result. */
export function openDialog({ title, body, verb, isFinal = false, submit, done }) {
  const problem = h("div", {});
  // Where there is no way back, a stray Enter lands on Cancel.
  const cancel = h("button", { type: "button", autofocus: isFinal, onclick: () => dialog.close() }, "Cancel");
  const confirm = h(isFinal ? "button.primary.danger" : "button.primary", {}, verb);
  const form = h("form", { onsubmit, onkeydown }, h("h2", { id: "dialog-title" }, title), body, problem);
  const dialog = h("dialog.card", { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() }, form);

  async function onsubmit(event) {
    event.preventDefault();
    if (confirm.ariaDisabled === "true") return;
    confirm.ariaDisabled = "true";
    fill(problem);
    let result;
    try {
      result = await submit();
    } catch (error) {
      fill(problem, failure(error));
      if (!dialog.open) toast(`Not saved: ${error.message}.`);
      confirm.ariaDisabled = "false";
      return;
    }
    dialog.close();
    done(result);
  }

  function onkeydown(event) {
    if (!isFinal && event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  }

  form.append(h("div.actions", {}, cancel, confirm));
  document.body.append(dialog);
  dialog.showModal();
}
