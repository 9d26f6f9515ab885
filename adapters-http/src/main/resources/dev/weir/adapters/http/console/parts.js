// The pieces that pages are made of.
import { deviceAddress } from "./address.js";
import { h, update } from "./dom.js";
import { visible } from "./format.js";
import { poll } from "./poll.js";

export function card(name, ...content) {
  return h("section", { class: "card", "aria-label": name, "data-key": name }, h("h2", {}, name), content);
}

export function missingPage() {
  return [h("h1", {}, "No such page"), card("Not found", empty("The address names no page of the console."))];
}

export const title = (text, action) => h("div", { class: "title" }, h("h1", {}, text), action);
export const hint = (...text) => h("p", { class: "hint" }, text);
export const empty = (...text) => h("p", { class: "empty" }, text);
export const problem = (error) => h("p", { class: "problem", role: "alert" }, error.message);
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
export const exact = (text) => h("bdi", { class: "exact" }, visible(text));
export const link = (href, text) => h("a", { href, "data-key": href }, text);
export const deviceLink = (id) => link(deviceAddress(id), exact(id));

export function button(text, onclick, attributes) {
  return h("button", { type: "button", onclick, "data-key": text, ...attributes }, text);
}

/** A button for work that takes a while. It is busy meanwhile, and says so if the work fails. */
export function task(text, work, attributes) {
  const onclick = async ({ currentTarget: pressed }) => {
    if (pressed.ariaBusy) return;
    pressed.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      if (error.name !== "AbortError") notify(error.message);
    } finally {
      pressed.ariaBusy = null;
    }
  };
  return button(text, onclick, attributes);
}

/** A column is [title, cell of a row, class]. `key` tells the rows apart, and `none` stands for an empty table. */
export function table(label, columns, rows, { key, none }) {
  if (rows.length === 0) return empty(none);
  const head = columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title));
  const body = rows.map((row) =>
    h(
      "tr",
      { "data-key": key(row) },
      columns.map(([title, cell, kind]) => h("td", { class: kind, "data-label": title }, cell(row))),
    ),
  );
  const kind = isWide(columns) ? "scroller wide" : "scroller";
  return h(
    "div",
    { class: kind, tabindex: 0, role: "group", "aria-label": label, "data-key": label },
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
    pairs.map(([name, value, kind]) =>
      h("div", { class: kind, "data-key": name }, h("dt", {}, name), h("dd", {}, value)),
    ),
  );
}

/** An element that shows what `render` returns, again and again. A failure shows above the last good content. */
export function live(signal, rest, render) {
  const failure = h("div");
  const content = h("div", {}, empty("Loading…"));
  let begun = 0;
  let shown = 0;
  const refresh = async () => {
    const turn = ++begun;
    const rendered = await render();
    // An answer from before an action must not replace one from after it.
    if (turn < shown) return;
    shown = turn;
    update(content, rendered);
    update(failure);
  };
  const fail = (error) => {
    if (signal.aborted) return;
    update(failure, problem(error));
    if (shown === 0) update(content);
  };
  poll(signal, rest, refresh, fail);
  return Object.assign(h("div", {}, failure, content), { refresh: () => refresh().catch(fail) });
}

let noticeTimer;

/** Says how an action has ended. */
export function notify(...text) {
  const notice = document.querySelector("#notice");
  update(notice, text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => update(notice), 6000);
}
