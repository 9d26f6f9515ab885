import { call, get, url } from "./api.js";
import { field } from "./dialog.js";
import { h, update } from "./dom.js";
import { payload } from "./entries.js";
import { clock } from "./format.js";
import { badge, button, card, exact, hint, live, problem, table } from "./parts.js";
import { poll, turns } from "./poll.js";

const ROWS = 50;
const FEED_COLUMNS = [
  ["Feed", ({ name }) => h("a", { href: url`#/feeds/${name}` }, exact(name))],
  ["Kind", ({ kind }) => badge(kind, "info")],
  ["Keeps", ({ retention }) => retention?.replace(/^P(\d+)D$/, "$1 days") ?? "the last entry of each subject"],
  ["Cursor of its end", ({ end }) => h("code", {}, end)],
];
const ENTRY_COLUMNS = [
  ["Time", ({ time }) => clock(time), "time"],
  ["Subject", ({ subject }) => exact(subject ?? "")],
  ["Type", ({ type }) => exact(type)],
  ["Data", payload],
];

export function feedsPage(signal) {
  const list = live(signal, 3000, async () => table("Feeds", FEED_COLUMNS, await get("feeds", signal)));
  return [h("h1", {}, "Feeds"), card("Open one to follow it live", list)];
}

export function feedPage(signal, name) {
  const status = h("div");
  const rows = h("div");
  const nextTail = turns(signal);
  const subject = field("Only this subject", { type: "search", onchange: () => restart([]) });
  const pause = button("Pause", () => (pause.textContent === "Pause" ? stop() : restart(shown)));
  let shown = [];

  const show = (entries) => {
    shown = entries.slice(0, ROWS);
    update(rows, table("Entries, newest first", ENTRY_COLUMNS, shown, "Waiting for the next entry…"));
  };
  const stop = () => {
    nextTail();
    update(pause, "Resume");
    update(status, hint("Paused. It resumes at the feed's end."));
  };
  const restart = (kept) => {
    update(pause, "Pause");
    update(status, hint("Each new entry, newest first."));
    show(kept);
    tail(nextTail(), name, subject.control.value, status, (entries) => show([...entries.reverse(), ...shown]));
  };
  restart([]);
  return [h("h1", {}, exact(name)), card("Live tail", h("div", { class: "title" }, subject, pause), status, rows)];
}

/** Long-polls. Where more arrives than anyone could read, it jumps to the end rather than load the server. */
function tail(signal, name, subject, status, onEntries) {
  const end = url`feeds/${name}?lastEventId=now&timeout=10000&limit=${ROWS}` + (subject && url`&subject=${subject}`);
  let next = end;
  let skipped = false;
  const step = async () => {
    const page = await call("GET", next, { signal });
    const full = page.data.length === ROWS;
    next = full ? end : page.next;
    skipped ||= full;
    onEntries(page.data);
    update(
      status,
      hint(
        skipped
          ? "More has arrived than fits here, so this is a sample, newest first."
          : "Each new entry, newest first.",
      ),
    );
  };
  poll(signal, 500, step, (error) => {
    if (error.status === 410) next = end;
    update(status, problem(error));
  });
}
