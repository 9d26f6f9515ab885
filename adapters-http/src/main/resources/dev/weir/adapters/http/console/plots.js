// A choice of fields, and a plot of each that is chosen.
import { get } from "./api.js";
import { chart } from "./chart.js";
import { saveFile } from "./copy.js";
import { ask, checkbox, field as input } from "./dialog.js";
import { h, update } from "./dom.js";
import { fieldNamed, fieldsOf, nameOf } from "./fields.js";
import { plural, precise } from "./format.js";
import { csv, readingsPath, series, seriesPath } from "./history.js";
import { button, hint, task } from "./parts.js";
import { stepOf } from "./periods.js";

const SAMPLE = 50;
const MOST_OFFERED = 200;
const CHOSEN_AT_FIRST = 4;
const GAP_IN_USUAL_PAUSES = 5;
const SERIES = [
  { name: "average", tone: "water", shape: "line" },
  { name: "min", tone: "water", shape: "low" },
  { name: "max", tone: "water", shape: "high" },
];

/**
 * Returns an element whose `load(period, signal)` fetches and shows that period, and whose `dim()` marks each plot as
 * outdated until then.
 *
 * @param chosen the fields to plot, or null for the first that are found
 */
export function plots(signal, id, { chosen, onChoose, onZoom }) {
  const offered = new Set(chosen);
  const shown = new Map();
  const picker = h("div");
  const grid = h("div", { class: "plots" });
  const current = () => chosen ?? [...offered].slice(0, CHOSEN_AT_FIRST);
  const choose = (fields) => {
    chosen = fields;
    fields.forEach((field) => offered.add(field));
    arrange();
    onChoose(fields);
  };
  const arrange = () => {
    update(picker, fieldPicker([...offered], current(), choose));
    for (const [field, plot] of shown) {
      if (!current().includes(field)) {
        plot.close();
        shown.delete(field);
      }
    }
    for (const field of current().filter((each) => !shown.has(each))) {
      shown.set(field, grid.appendChild(fieldPlot(signal, id, field, onZoom)));
    }
  };
  const load = async (period, loading) => {
    const ends = await Promise.all(
      ["desc", null].map((order) => get(readingsPath(id, period, { limit: SAMPLE, order }), loading)),
    );
    for (const field of fieldsOf(ends.flat())) {
      if (offered.size >= MOST_OFFERED) break;
      offered.add(field);
    }
    arrange();
    // One at a time, since each makes the server read the whole period.
    for (const [field, plot] of [...shown]) plot.show(await series(id, field, period, loading), period);
  };
  const dim = () => shown.forEach((plot) => plot.classList.add("outdated"));
  return Object.assign(h("div", { class: "stack" }, picker, grid), { load, dim });
}

function fieldPicker(offered, chosen, choose) {
  const box = (field) => {
    const onchange = ({ target }) =>
      choose(target.checked ? [...chosen, field] : chosen.filter((each) => each !== field));
    return checkbox(nameOf(field), { checked: chosen.includes(field), onchange });
  };
  const all = chosen.length === offered.length;
  return h(
    "fieldset",
    { class: "chips" },
    h("legend", { class: "unseen" }, "Fields"),
    offered.length === 0 && hint("No numeric JSON field was found to plot."),
    offered.map(box),
    offered.length > 1 &&
      button(all ? "No fields" : "All fields", () => choose(all ? [] : offered), { class: "small", "data-key": "all" }),
    button("Another field", () => askForField((field) => choose([...new Set([...chosen, field])])), { class: "small" }),
  );
}

function askForField(add) {
  ask({
    title: "Plot another field",
    content: [
      input("Field", { name: "field", required: true }),
      hint(
        `Those offered are from the period's first and last ${SAMPLE} readings. `,
        "Give any other as power.l1, or as the JSON Pointer /power/l1.",
      ),
    ],
    verb: "Plot",
    act: ({ field }) => add(fieldNamed(field)),
  });
}

function fieldPlot(pageSignal, id, field, onZoom) {
  const name = nameOf(field);
  const life = new AbortController();
  const signal = AbortSignal.any([pageSignal, life.signal]);
  const picture = chart(signal, { label: name, series: SERIES, height: 220, onZoom });
  const totals = h("small", {}, "Loading…");
  let shownPeriod;
  const download = async () => saveFile(`${id} ${name}.csv`, await csv(seriesPath(id, field, shownPeriod), signal));
  const save = task("CSV", download, { class: "small", "aria-label": `CSV of ${name}`, hidden: true });
  const head = h("div", { class: "plot-head" }, h("h3", {}, h("bdi", {}, name)), totals, save);
  const plot = h("div", { class: "plot", role: "group", "aria-label": name }, head, picture);
  return Object.assign(plot, {
    show(points, period) {
      if (signal.aborted) return;
      shownPeriod = period;
      save.hidden = false;
      plot.classList.remove("outdated");
      update(totals, summarize(points));
      picture.show(columns(points, period), [period.fromMs, period.toMs]);
    },
    close() {
      life.abort();
      plot.remove();
    },
  });
}

function summarize(points) {
  if (points.length === 0) return "no values in this period";
  const values = points.reduce((sum, { count }) => sum + count, 0);
  const min = Math.min(...points.map((point) => point.min));
  const max = Math.max(...points.map((point) => point.max));
  return `${plural(values, "value")} · min ${precise(min)} · max ${precise(max)} · last ${precise(points.at(-1).last)}`;
}

/** Returns times, averages, minima and maxima. The line breaks where the device paused far longer than it usually does. */
function columns(points, period) {
  // The first step may start before the period does.
  const times = points.map(({ time }) => Math.max(period.fromMs, Date.parse(time)));
  const pauses = times.slice(1).map((time, index) => time - times[index]);
  const usualMs = pauses.toSorted((one, other) => one - other)[pauses.length >> 1];
  const longestMs = GAP_IN_USUAL_PAUSES * Math.max(usualMs, stepOf(period).stepMs);
  const rows = points.flatMap(({ avg, min, max }, index) => [
    [times[index], avg, min, max],
    ...(pauses[index] > longestMs ? [[times[index] + 1, null, null, null]] : []),
  ]);
  return [0, 1, 2, 3].map((column) => rows.map((row) => row[column]));
}
