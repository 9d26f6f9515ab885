// Values over time, drawn by uPlot.
import { h, update } from "./dom.js";
import { compact, moment, precise } from "./format.js";
import uPlot from "./uplot.js";

const FONT = "12px system-ui, sans-serif";
const FEW_POINTS = 60;
const DARK = matchMedia("(prefers-color-scheme: dark)");
// For ticks from so many milliseconds apart: the label, then those for a tick that starts a year, a month and a day.
const TICKS = [
  [365 * 86_400_000, "{YYYY}", null, null, null],
  [28 * 86_400_000, "{MMM}", "\n{YYYY}", null, null],
  [86_400_000, "{D} {MMM}", "\n{YYYY}", null, null],
  [60_000, "{HH}:{mm}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}"],
  [1, "{HH}:{mm}:{ss}", "\n{D} {MMM} {YYYY}", null, "\n{D} {MMM}"],
].map((formats) => [...formats, null, null, null, 1]);

/**
 * Returns an element whose `show(columns, [fromMs, toMs])` plots times, and a column of values for each series.
 * It lives until the signal aborts.
 *
 * @param series each has a `name` and a `tone`, and its `shape` is `line`, `area`, `periods` for those in which
 *     something held, or `low` and then `high` for the edges of a band
 * @param onZoom gets the times that the user dragged across
 */
export function chart(signal, { label, series, height, fromZero = false, onZoom }) {
  const keys = series.map(({ name, tone, shape }) => h("span", { class: `key ${tone} ${shape}` }, name));
  const readout = h("span", { class: "readout" });
  const picture = h("div", { class: "picture", role: "img", "aria-label": label });
  const figure = h("figure", { class: "chart" }, h("figcaption", {}, keys, readout), picture);
  // A canvas knows nothing of CSS variables, so its colours are read from the elements.
  const toneOf = (index) => (opacity) => () =>
    getComputedStyle(keys[index], "::before").backgroundColor.replace(")", `, ${opacity})`);
  const axis = {
    font: FONT,
    stroke: () => getComputedStyle(figure).color,
    grid: { width: 1, stroke: () => getComputedStyle(figure).borderColor },
    ticks: { show: false },
    gap: 8,
  };
  let period;
  const options = {
    width: 0,
    height,
    ms: 1,
    pxAlign: false,
    legend: { show: false },
    padding: [14, 24, 0, 0],
    series: [{}, ...series.map(({ shape }, index) => SHAPES[shape](toneOf(index)))],
    bands: series.flatMap(({ shape }, index) =>
      shape === "high" ? [{ series: [index + 1, index], fill: toneOf(index)(0.2) }] : [],
    ),
    scales: {
      x: { range: (_, first, last) => period ?? [first, last] },
      y: fromZero ? { range: (_, low, high) => [0, Math.max(10, high * 1.1)] } : {},
      flag: { range: [0, 1] },
    },
    axes: [
      { ...axis, space: 80, size: 44, values: TICKS, grid: { show: false } },
      { ...axis, size: widthOf, values: (_, values) => values.map(fromZero ? compact : precise) },
    ],
    cursor: { y: false, points: { show: false }, sync: { key: "all" }, drag: { x: Boolean(onZoom), setScale: false } },
    hooks: {
      setCursor: [({ data, cursor: { idx } }) => update(readout, Number.isInteger(idx) && describe(data, idx))],
      setSelect: [({ select: { left, width } }) => width > 0 && zoom(left, left + width)],
    },
  };
  // Charts share their cursor, but only the one that was dragged zooms.
  options.cursor.sync.filters = { pub: (event) => event === "mousemove" || event === "mouseleave" };
  const describe = (data, index) => {
    const values = series.flatMap(({ name, shape }, each) => {
      const value = data[each + 1][index];
      return shape === "periods" || typeof value !== "number" ? [] : `${name} ${precise(value)}`;
    });
    return values.length > 0 && [moment(data[0][index]), ...values].join(" · ");
  };
  const zoom = (left, right) => {
    plot.setSelect({ width: 0, height: 0 }, false);
    onZoom(plot.posToVal(left, "x"), plot.posToVal(right, "x"));
  };

  const plot = new uPlot(options, [[], ...series.map(() => [])], picture);
  const resizing = new ResizeObserver(() => plot.setSize({ width: picture.clientWidth, height }));
  resizing.observe(picture);
  DARK.addEventListener("change", () => plot.redraw(false, true), { signal });
  signal.addEventListener("abort", () => {
    resizing.disconnect();
    plot.destroy();
  });
  const show = (columns, shownPeriod) => {
    period = shownPeriod;
    plot.setData(columns);
    const last = columns[1].at(-1);
    picture.ariaLabel = `${label}: ${last === undefined ? "no values" : `${series[0].name} ends at ${precise(last)}`}`;
  };
  return Object.assign(figure, { show });
}

const NO_POINTS = { points: { show: false } };
const edge = (tone) => ({ ...NO_POINTS, width: 1, stroke: tone(0.4) });
const SHAPES = {
  line: (tone) => ({
    width: 1.75,
    stroke: tone(1),
    points: { show: false, size: 5, fill: tone(1), filter: markedPoints },
  }),
  area: (tone) => ({ ...NO_POINTS, width: 1.75, stroke: tone(1), fill: tone(0.15) }),
  periods: (tone) => ({
    ...NO_POINTS,
    width: 0,
    scale: "flag",
    fill: tone(0.18),
    paths: uPlot.paths.stepped({ align: -1 }),
  }),
  low: edge,
  high: edge,
};

/** Marks the points that no line reaches, and each point of a zoomable chart that has few. */
function markedPoints(plot, seriesIndex) {
  const values = plot.data[seriesIndex];
  const few = plot.cursor.drag.x && values.length <= FEW_POINTS;
  const isGap = (index) => typeof values[index] !== "number";
  return [...values.keys()].filter((index) => !isGap(index) && (few || (isGap(index - 1) && isGap(index + 1))));
}

function widthOf(plot, labels) {
  return Math.max(48, 16 + 7.5 * Math.max(0, ...(labels ?? []).map((text) => text.length)));
}
