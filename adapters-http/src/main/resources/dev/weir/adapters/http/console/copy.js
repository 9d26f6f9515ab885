// Handing text and files to the user.
import { h, update } from "./dom.js";
import { button } from "./parts.js";

const FEEDBACK_MS = 2000;
const DOWNLOAD_START_MS = 60_000;

/** Shows text with a button that copies it. */
export function copyable(label, text) {
  const shown = h("pre", { tabindex: 0, role: "group", "aria-label": label }, text);
  const copy = async ({ currentTarget: pressed }) => {
    getSelection().selectAllChildren(pressed.previousSibling);
    // Browsers give the clipboard's API only to HTTPS and localhost.
    const copied = await (navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    update(pressed, copied ? "Copied" : "Press Ctrl+C");
    pressed.toggleAttribute("data-keep", true);
    setTimeout(() => {
      pressed.removeAttribute("data-keep");
      update(pressed, "Copy");
    }, FEEDBACK_MS);
  };
  return h("div", { class: "copyable" }, shown, button("Copy", copy, { "aria-live": "polite" }));
}

/** Saves bytes or a blob as a file. Its type is one that no browser would run. */
export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}
