import { h, update } from "./dom.js";
import { button, problem } from "./parts.js";

/** Opens a form. `act` gets its fields; if it fails, the form stays and says why. */
export function ask({ title, content, verb, danger = false, act }) {
  const failure = h("div");
  const submit = h("button", { class: danger ? "danger solid" : "solid" }, verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      await act(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      update(failure, problem(error));
      submit.disabled = false;
      submit.focus();
    }
  };
  const actions = h(
    "div",
    { class: "actions" },
    button("Cancel", () => dialog.close()),
    submit,
  );
  const dialog = h(
    "dialog",
    { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    h("form", { onsubmit }, h("h2", { id: "dialog-title" }, title), content, failure, actions),
  );
  document.body.append(dialog);
  dialog.showModal();
}

export function field(label, attributes) {
  return h(
    "label",
    {},
    label,
    h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes }),
  );
}
