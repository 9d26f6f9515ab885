import { session } from "./api.js";
import { field } from "./dialog.js";
import { h } from "./dom.js";
import { hint, problem } from "./parts.js";

export function signInPage(refusal, onSignedIn) {
  const onsubmit = (event) => {
    event.preventDefault();
    session.begin(new FormData(event.target).get("token").trim());
    onSignedIn();
  };
  return h(
    "form",
    { class: "card sign-in", onsubmit },
    h("h1", {}, "Sign in"),
    field("Admin token", { name: "token", type: "password", autocomplete: "current-password", required: true }),
    hint("It is WEIR_ADMIN_TOKEN, or else in the file that the server named when it started."),
    refusal && problem({ message: refusal }),
    h("button", { class: "solid" }, "Sign in"),
  );
}
