import { copyable } from "./copy.js";
import { h, update } from "./dom.js";
import { button, exact, hint, problem } from "./parts.js";

let opened = 0;

/**
 * Opens a form. `act` gets its fields, as an object and as FormData. If it fails, the form stays and says why.
 * `after` gets what it returned.
 */
export function ask({ title, content, verb, danger = false, act, after }) {
  const failure = h("div");
  const submit = h("button", { class: danger ? "danger solid" : "solid" }, verb);
  const onsubmit = async (event) => {
    event.preventDefault();
    submit.disabled = true;
    update(failure);
    try {
      const form = new FormData(event.target);
      const result = await act(Object.fromEntries(form), form);
      dialog.close();
      after?.(result);
    } catch (error) {
      update(failure, problem(error));
      submit.disabled = false;
      submit.focus();
    }
  };
  const dialog = open(title, { onsubmit }, [content, failure], [button("Cancel", () => dialog.close()), submit]);
}

/** Shows something until it is dismissed, and then calls `after`. */
export function tell({ title, content, buttons, wide = false, after }) {
  const dialog = open(title, { method: "dialog" }, content, [buttons, h("button", { class: "solid" }, "Done")]);
  dialog.classList.toggle("roomy", wide);
  dialog.addEventListener("close", () => after?.());
}

/** Shows a device's or a token's secret, with a command that uses it. */
export function tellSecret(owner, secret, command, after) {
  tell({
    title: ["The secret of ", exact(owner)],
    wide: true,
    content: [
      copyable("Secret", secret),
      hint("Copy it now. Weir keeps only its hash, and cannot show it again. To try it:"),
      copyable("Command", command),
    ],
    after,
  });
}

function open(title, formAttributes, content, buttons) {
  const id = `dialog-title-${++opened}`;
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    h("form", formAttributes, h("h2", { id }, title), content, h("div", { class: "actions" }, buttons)),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function field(label, attributes) {
  return h(
    "label",
    {},
    label,
    h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes }),
  );
}

/** An option is [value, text]. */
export function choice(label, options, { value: chosen, ...attributes }) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("label", {}, label, h("select", attributes, options.map(option)));
}

export function checkbox(label, attributes) {
  const box = h("input", { type: "checkbox", ...attributes });
  return h("label", { class: "check", "data-key": label }, box, h("bdi", {}, label));
}
