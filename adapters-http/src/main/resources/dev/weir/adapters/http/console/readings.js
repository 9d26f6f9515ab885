// A device's history, with a plot of each numeric field.
import { call, get, url } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { payload } from "./entries.js";
import { count, moment, plural, visible } from "./format.js";
import { card, empty, exact, hint, live, table } from "./parts.js";
import { turns } from "./poll.js";
import { now } from "./pulse.js";

const MAX_READINGS = 5000;
const MAX_PLOTS = 12;
const ROWS = 20;
const PERIODS = { "15 minutes": 900_000, "6 hours": 21_600_000, "7 days": 604_800_000, "all time": Infinity };
const COLUMNS = [
  [
    "Device time",
    (entry) =>
      entry.devicetime ? moment(entry.devicetime) : JSON.stringify(entry.devicetimems ?? "none").replaceAll('"', ""),
    "time",
  ],
  ["Received", ({ receivedtime }) => moment(receivedtime), "time"],
  ["Id", ({ messageid }) => exact(messageid ?? "")],
  ["Payload", payload],
];

export async function newestReading(id, signal) {
  const entry = (await get(url`feeds/latest?subject=${id}`, signal)).at(-1);
  return entry?.method === "DELETE" ? undefined : entry;
}

export function readings(signal, id) {
  const place = h("div");
  const nextPeriod = turns(signal);
  const show = (period) => place.replaceChildren(follow(nextPeriod(), id, PERIODS[period]));
  const periods = Object.keys(PERIODS);
  const choice = h(
    "select",
    { onchange: (event) => show(event.target.value) },
    periods.map((name) => h("option", {}, name)),
  );
  show(periods[0]);
  return card("Readings", h("label", {}, "Period, up to its newest reading", choice), place);
}

function follow(signal, id, periodMs) {
  const loaded = [];
  let next;
  return live(signal, 3000, async () => {
    next ??= await firstPage(signal, id, periodMs);
    while (loaded.length < MAX_READINGS) {
      const page = await call("GET", next, { signal });
      if (page.data.length === 0) break;
      loaded.push(...page.data);
      next = page.next;
    }
    if (loaded.length === 0) return empty("No readings are stored for this period.");
    const scope =
      loaded.length < MAX_READINGS
        ? plural(loaded.length, "reading")
        : `The first ${count(loaded.length)} readings of the period`;
    return [
      plots(loaded),
      hint(`${scope}; the table has the last of them.`),
      table("Readings", COLUMNS, loaded.slice(-ROWS).reverse()),
    ];
  });
}

// Counted back from the newest reading, so that a silent device, or one that thinks it is 1970, shows something.
async function firstPage(signal, id, periodMs) {
  const path = url`devices/${id}/readings?limit=1000`;
  if (periodMs === Infinity) return path;
  const newest = await newestReading(id, signal);
  const endMs = Math.min(now(), newest ? timeOf(newest) : Infinity);
  return `${path}&from=${Math.floor(endMs - periodMs)}`;
}

function plots(entries) {
  const fields = new Map();
  for (const entry of entries.filter(({ devicetimems }) => devicetimems === undefined)) {
    for (const [name, value] of numbers(entry.data, [])) {
      if (!fields.has(name) && fields.size < MAX_PLOTS) fields.set(name, { times: [], values: [] });
      fields.get(name)?.times.push(timeOf(entry));
      fields.get(name)?.values.push(value);
    }
  }
  if (fields.size === 0) return hint("These readings have no numeric JSON fields to plot.");
  const plot = ([name, { times, values }]) =>
    chart({ label: name, times, series: [{ name, tone: "water", values }], fromZero: false });
  return h("div", { class: "plots" }, [...fields].map(plot));
}

function* numbers(data, path) {
  const value = JSON.isRawJSON?.(data) ? Number(data.rawJSON) : data;
  if (Number.isFinite(value)) {
    yield [visible(path.join(".")) || "value", value];
  } else if (value && typeof value === "object") {
    for (const [key, inner] of Object.entries(value)) yield* numbers(inner, [...path, key]);
  }
}

function timeOf(entry) {
  return Date.parse(entry.devicetime ?? entry.receivedtime);
}
