// A device's history: the choice of a period, its plots, and its readings.
import { address, setParameters } from "./address.js";
import { saveFile } from "./copy.js";
import { h, update } from "./dom.js";
import { payload } from "./entries.js";
import { moment } from "./format.js";
import { csv, extent, readingsPath, timeOf } from "./history.js";
import { paged, rewind } from "./pager.js";
import { badge, button, card, empty, exact, hint, problem, table, task } from "./parts.js";
import { askForPeriod, deletePeriod } from "./period-actions.js";
import { bounds, describePeriod, period, periodOfPreset, presetFor } from "./periods.js";
import { PRESETS, scaled, shifted, stepOf } from "./periods.js";
import { plots } from "./plots.js";
import { byCost, poll, turns } from "./poll.js";
import { now } from "./pulse.js";

const LIST = "readings";
const PAGE = 20;
const SHORTEST_OPENING_MS = 60_000;
const CLOCK_TOLERANCE_MS = 300_000;
// In the address, this says that the user chose to plot nothing. No JSON Pointer looks like it.
const NO_FIELDS = "none";
const COLUMNS = [
  ["Device time", deviceTime, "time"],
  ["Received", ({ receivedtime }) => moment(receivedtime), "time"],
  ["Id", ({ messageid }) => exact(messageid ?? "")],
  ["Payload", payload, "rest"],
];

/** Returns an element that follows the chosen period. Its `refresh` loads it again at once. */
export function readings(signal, id) {
  // `choice` is { preset }, { fixed } for a period that stays put, or {} to let the readings decide.
  let { choice, fields } = fromAddress();
  let view;
  const nextLoad = turns(signal);
  const nextList = turns(signal);
  const [failure, controls, list] = [h("div"), h("div", {}, empty("Loading…")), h("div")];
  const charts = plots(signal, id, {
    chosen: fields,
    onZoom: (fromMs, toMs) => choose({ fixed: period(fromMs, toMs) }),
    onChoose(chosen) {
      fields = chosen;
      toAddress(choice, fields);
      refresh();
    },
  });
  const choose = (chosen) => {
    choice = chosen;
    // A second click may come before the server has answered the first.
    if (choice.fixed) view = fixedView(choice.fixed);
    charts.dim();
    toAddress(choice, fields);
    rewind(LIST);
    refresh();
  };
  const actions = {
    choose,
    move: (change) => choose({ fixed: change(view.period) }),
    download: async () => saveFile(`${id}.csv`, await csv(readingsPath(id, view.period), signal)),
    remove: () => deletePeriod(id, view.period, signal, refresh),
  };
  const refresh = () => {
    const loading = nextLoad();
    let listed = false;
    const load = async () => {
      const stored = await extent(id, loading);
      charts.hidden = list.hidden = !stored;
      if (stored) {
        view = choice.fixed ? fixedView(choice.fixed) : await presetView(choice.preset, stored);
        update(controls, toolbar(view, stored, actions));
        if (!listed) list.replaceChildren(readingList(nextList(), id, () => view.listed));
        listed = true;
        await charts.load(view.period, loading);
      } else {
        update(controls, empty("No readings are stored for this device."));
      }
      update(failure);
    };
    poll(loading, byCost, load, (error) => update(failure, problem(error)));
  };
  refresh();
  return Object.assign(card("Readings", failure, controls, charts, list), { refresh });
}

function fixedView(fixed) {
  return { period: fixed, listed: fixed };
}

/** Under a preset the list has no end, so that it shows a reading from any future. */
async function presetView(preset, stored) {
  const name = preset ?? (await presetFor(stored, now()));
  const { fromMs, toMs } = await periodOfPreset(name, stored, now());
  // Until the user chooses, a new device's readings fill the plot.
  const startMs = preset ? fromMs : Math.max(fromMs, Math.min(stored.oldestMs, toMs - SHORTEST_OPENING_MS));
  return { preset: name, period: period(startMs, toMs), listed: name === "all" ? {} : { fromMs } };
}

function toolbar(view, { newestMs }, { choose, move, download, remove }) {
  const group = (label, buttons) => h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
  const pressed = (on) => ({ "aria-pressed": String(on) });
  const dates = () => askForPeriod(view.period, (fixed) => choose({ fixed }));
  const beyond = view.preset && newestMs >= view.period.toMs;
  return [
    h(
      "div",
      { class: "toolbar" },
      group("Period", [
        [...PRESETS].map(([preset, { text }]) =>
          button(text, () => choose({ preset }), pressed(preset === view.preset)),
        ),
        button("Dates", dates, pressed(!view.preset)),
      ]),
      group("Zoom", [
        button("Earlier", () => move((shown) => shifted(shown, -0.5))),
        button("Zoom in", () => move((shown) => scaled(shown, 0.5))),
        button("Zoom out", () => move((shown) => scaled(shown, 2))),
        button("Later", () => move((shown) => shifted(shown, 0.5))),
      ]),
      h(
        "div",
        { class: "actions" },
        task("Download CSV", download),
        task("Delete period", remove, { class: "danger" }),
      ),
    ),
    hint(
      `${describePeriod(view.period)}, in steps of ${stepOf(view.period).step}. Drag across a plot to zoom.`,
      beyond && " The list also has readings that are dated later.",
    ),
  ];
}

function readingList(signal, id, listed) {
  const none = "No readings are stored for this period.";
  return paged(signal, {
    name: LIST,
    first: () => readingsPath(id, listed(), { order: "desc", limit: PAGE }),
    size: PAGE,
    render: (entries, pager) => [
      table("Readings, newest first", COLUMNS, entries, { key: (entry) => entry.id, none }),
      pager,
    ],
  });
}

function deviceTime(entry) {
  const ahead = timeOf(entry) - Date.parse(entry.receivedtime) > CLOCK_TOLERANCE_MS;
  return [
    entry.devicetime ? moment(entry.devicetime) : (entry.devicetimems ?? "none"),
    ahead && [" ", badge("ahead", "warn")],
  ];
}

function fromAddress() {
  const { parameters } = address();
  const [fromMs, toMs] = ["from", "to"].map((name) => Date.parse(parameters.get(name)));
  const preset = PRESETS.has(parameters.get("last")) ? parameters.get("last") : undefined;
  return {
    choice: fromMs < toMs ? { fixed: period(fromMs, toMs) } : { preset },
    fields: parameters.has("field") ? parameters.getAll("field").filter((field) => field !== NO_FIELDS) : null,
  };
}

function toAddress({ preset, fixed = {} }, fields) {
  setParameters({ last: preset, ...bounds(fixed), field: fields?.length === 0 ? NO_FIELDS : fields });
}
