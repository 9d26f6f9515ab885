import { call } from "./api.js";
import { h } from "./dom.js";
import { button, live } from "./parts.js";

/** A live list, one page at a time, so that its size costs nothing. `render` gets a page's items. */
export function paged(signal, firstPage, size, render, restMs = 5000) {
  const trail = [firstPage];
  const turn = (change) => () => {
    change();
    list.refresh();
  };
  const load = async () => {
    const page = trail.at(-1);
    const { items, next } = await fill(page, size, signal);
    if (page !== trail.at(-1)) return load();
    const back = trail.length > 1;
    const pager = h(
      "div",
      { class: "actions" },
      button(
        "Previous",
        turn(() => trail.length > 1 && trail.pop()),
        { "aria-disabled": String(!back) },
      ),
      button(
        "Next",
        turn(() => next && trail.at(-1) === page && trail.push(next)),
        { "aria-disabled": String(!next) },
      ),
    );
    return [render(items), (back || next) && pager];
  };
  const list = live(signal, restMs, load);
  return list;
}

// A search answers after looking at so many devices, whatever it has found, and is then asked to go on.
async function fill(page, size, signal) {
  const items = [];
  let next = page;
  while (next && items.length < size) {
    const answer = await call("GET", next, { signal });
    items.push(...answer.data);
    next = answer.next;
  }
  return { items, next };
}
