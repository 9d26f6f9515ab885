// The pieces that pages are made of.
import { url } from "./api.js";
import { h, update } from "./dom.js";
import { visible } from "./format.js";
import { poll } from "./poll.js";

export function card(title, ...content) {
  return h("section", { class: "card", "aria-label": title }, h("h2", {}, title), content);
}

export const hint = (...text) => h("p", { class: "hint" }, text);
export const empty = (...text) => h("p", { class: "empty" }, text);
export const problem = (error) => h("p", { class: "problem", role: "alert" }, error.message);
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
export const exact = (text) => h("bdi", { class: "exact" }, visible(text));
export const deviceLink = (id) => h("a", { href: url`#/devices/${id}` }, exact(id));
export const button = (text, onclick, attributes) => h("button", { type: "button", onclick, ...attributes }, text);

/** A column is [title, cell of a row, class]. */
export function table(label, columns, rows, ifEmpty) {
  if (rows.length === 0) return empty(ifEmpty);
  const head = columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title));
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      columns.map(([title, cell, kind]) => h("td", { class: kind, "data-label": title }, cell(row))),
    ),
  );
  return h(
    "div",
    { class: isWide(columns) ? "scroller wide" : "scroller", tabindex: 0, role: "group", "aria-label": label },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, body)),
  );
}

function isWide(columns) {
  return columns.length > 4 || columns.some(([, , kind]) => kind === "time");
}

/** A fact is [name, value, class]. */
export function facts(...list) {
  const pairs = list.filter(Boolean);
  return h(
    "dl",
    { class: "facts" },
    pairs.map(([name, value, kind]) => h("div", { class: kind }, h("dt", {}, name), h("dd", {}, value))),
  );
}

/** An element that shows what `render` returns, again and again. A failure shows above the last good content. */
export function live(signal, restMs, render) {
  const failure = h("div");
  const content = h("div", {}, empty("Loading…"));
  let loaded = false;
  const refresh = async () => {
    update(content, await render());
    update(failure);
    loaded = true;
  };
  const fail = (error) => {
    update(failure, problem(error));
    if (!loaded) update(content);
  };
  poll(signal, restMs, refresh, fail);
  return Object.assign(h("div", {}, failure, content), { refresh: () => refresh().catch(fail) });
}

let noticeTimer;

/** Says that an action has worked. */
export function notify(...text) {
  const notice = document.querySelector("#notice");
  update(notice, text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update(notice), 6000);
}
