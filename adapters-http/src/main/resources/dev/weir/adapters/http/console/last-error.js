import { tell } from "./dialog.js";
import { h } from "./dom.js";
import { moment, visible } from "./format.js";
import { button } from "./parts.js";
import { ago } from "./pulse.js";

/** A table cell for a source's or a consumer's last error. One that has passed is shown only on request. */
export function lastError(error, at, isCurrent) {
  if (!error) return "–";
  const text = h("bdi", {}, visible(error));
  if (isCurrent) return [text, " ", h("small", {}, ago(at))];
  const show = () => tell({ title: `Error at ${moment(at)}`, content: h("p", {}, text) });
  return [h("small", {}, `passed, ${ago(at)} `), button("Show", show, { class: "small" })];
}
