import { h } from "./dom.js";
import { sentence } from "./format.js";
import { field } from "./parts.js";

/** `refusal` is the error with which the server turned down the last credential, if it did. */
export function signInForm(signIn, refusal) {
  const input = h("input", { type: "password", required: true, autocomplete: "off", placeholder: "sk_…" });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(input.value.trim());
  };
  const code = (content) => h("code", {}, content);
  return h(
    "main.sign-in",
    {},
    h(
      "form.card",
      { onsubmit },
      h("img", { src: "/console/icon.svg", alt: "" }),
      h("h1", {}, "Sign in to Factkeep"),
      h("p.muted", {}, "See what your agents remember, and why."),
      refusal && h("div.note.bad", { role: "alert" }, sentence(refusal.message)),
      field("API key or token", input, "kept until this tab closes"),
      h("button.primary", {}, "Sign in"),
    ),
    h(
      "p.muted",
      {},
      ["Run ", code("factkeep console"), " for a link that signs you in. A local server's key is in "],
      [code("admin.key"), " in its data folder, usually ", code("~/.local/share/factkeep"), "; "],
      [code("factkeep serve"), " prints the path."],
    ),
  );
}
