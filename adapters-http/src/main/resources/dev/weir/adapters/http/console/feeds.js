import { address, setParameters } from "./address.js";
import { call, get, getXml, url } from "./api.js";
import { field } from "./dialog.js";
import { h, update } from "./dom.js";
import { payload } from "./entries.js";
import { moment } from "./format.js";
import { parse } from "./json.js";
import { badge, button, card, exact, hint, link, live, problem, table } from "./parts.js";
import { poll, turns } from "./poll.js";

const ROWS = 50;
const LONG_POLL_MS = 10_000;
const FEED_COLUMNS = [
  ["Feed", ({ name }) => link(`#/feeds/${name}`, exact(name))],
  ["Kind", ({ kind }) => badge(kind, "info")],
  ["Keeps", ({ retention }) => retention?.replace(/^P(\d+)D$/, "$1 days") ?? "the last entry of each subject"],
  ["Cursor of its end", ({ end }) => h("code", {}, end)],
];
const ENTRY_COLUMNS = [
  ["Time", ({ time }) => moment(time), "time"],
  ["Subject", ({ subject }) => exact(subject ?? "")],
  ["Type", ({ type }) => exact(type)],
  ["Data", payload, "rest"],
];

export function feedsPage(signal) {
  const list = live(signal, 3000, async () =>
    table("Feeds", FEED_COLUMNS, await get("feeds", signal), { key: ({ name }) => name }),
  );
  return [h("h1", {}, "Feeds"), card("Open one to follow it live", list)];
}

export function feedPage(signal, name) {
  const status = h("div");
  const rows = h("div");
  const nextTail = turns(signal);
  const value = address().parameters.get("subject");
  const filter = field("Only this subject", { type: "search", value, onchange: () => start() });
  const pause = button("Pause", () => (pause.textContent === "Pause" ? stop() : start()));
  const stop = () => {
    nextTail();
    update(pause, "Resume");
    update(status, hint("Paused. It resumes at the feed's end."));
  };
  const start = () => {
    const subject = filter.control.value || null;
    setParameters({ subject });
    update(pause, "Pause");
    update(rows);
    tail(nextTail(), `feeds/${encodeURIComponent(name)}`, subject, status, rows);
  };
  start();
  return [h("h1", {}, exact(name)), card("Live tail", h("div", { class: "title" }, filter, pause), status, rows)];
}

/** Long-polls. Where more arrives than anyone could read, it jumps to the end rather than load the server. */
function tail(signal, feed, subject, status, rows) {
  let shown = [];
  let next;
  let sampled = false;
  const read = (lastEventId, timeout) =>
    call("GET", url(feed, { lastEventId, timeout, limit: ROWS, subject }), { signal });
  const cursorOf = (page) => new URL(page.next).searchParams.get("lastEventId");
  const step = async () => {
    let arrived;
    if (next === undefined) {
      // The end is taken first, so that nothing falls between the two requests.
      const end = cursorOf(await read("now"));
      arrived = await newest(feed, subject, signal);
      shown = [];
      next = end;
    } else {
      const page = await read(next, LONG_POLL_MS);
      const full = page.data.length === ROWS;
      arrived = page.data;
      sampled ||= full;
      next = full ? "now" : cursorOf(page);
    }
    const byId = new Map([...shown, ...arrived].map((entry) => [entry.id, entry]));
    shown = [...byId.values()].sort((one, other) => (one.id < other.id ? 1 : -1)).slice(0, ROWS);
    const none = "Nothing is here yet. Waiting for the next entry…";
    update(rows, table("Entries, newest first", ENTRY_COLUMNS, shown, { key: ({ id }) => id, none }));
    const scope = sampled ? "More arrives than fits here, so this is a sample" : `The last ${ROWS} entries at most`;
    update(status, hint(`${scope}, newest first.`));
  };
  poll(signal, 500, step, (error) => {
    next = undefined;
    update(status, problem(error));
  });
}

/** Atom is the form of a feed that starts from its end. Each entry and tombstone holds its CloudEvent as text. */
async function newest(feed, subject, signal) {
  const atom = await getXml(url(`${feed}.atom`, { subject }), signal);
  return Array.from(atom.querySelectorAll("content, comment"), ({ textContent }) => parse(textContent));
}
