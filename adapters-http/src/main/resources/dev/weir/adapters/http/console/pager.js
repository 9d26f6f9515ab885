import { recall, remember } from "./address.js";
import { call } from "./api.js";
import { h } from "./dom.js";
import { button, live, notify } from "./parts.js";

/**
 * A live list, one page at a time, so that its size costs nothing. The history keeps its place under `name`.
 *
 * @param first returns the address of the first page
 * @param render gets a page's items, the buttons that turn it, and whether it is the first
 */
export function paged(signal, { name, first, size, render, rest = 3000 }) {
  // The addresses of the pages after the first, up to the one that is shown.
  let trail = recall(name) ?? [];
  const move = (to) => remember(name, (trail = to));
  const load = async () => {
    const from = trail;
    const { items, next } = await fill(from.at(-1) ?? first(), size, signal);
    if (from !== trail) return load();
    if (items.length === 0 && from.length > 0) {
      move(from.slice(0, -1));
      return load();
    }
    const turn = (text, to) => {
      const onclick = async () => {
        if (!to || from !== trail) return;
        move(to);
        await list.refresh();
        if (trail.length < to.length) notify("There are no more.");
      };
      return button(text, onclick, { "aria-disabled": String(!to) });
    };
    const buttons = h(
      "div",
      { class: "actions", "data-key": "pager" },
      turn("Previous", from.length > 0 && from.slice(0, -1)),
      turn("Next", next && [...from, next]),
      h("small", {}, `Page ${from.length + 1}`),
    );
    return render(items, (from.length > 0 || next) && buttons, from.length === 0);
  };
  const list = live(signal, rest, load);
  return list;
}

/** Makes the next list of this name start at its first page. */
export function rewind(name) {
  remember(name, []);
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
