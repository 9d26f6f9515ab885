import { h, svg, update } from "./dom.js";
import { clock, compact, moment, precise } from "./format.js";

const WIDTH = 1000;
const HEIGHT = 100;
const DAY_MS = 86_400_000;

/**
 * Plots values over time. A series is { name, tone, values, filled }, with a value for each of `times`; a band is
 * { name, tone, on }, with a flag for each.
 */
export function chart({ label, times, series, band, fromZero = true }) {
  const [low, high] = range(
    series.flatMap(({ values }) => values),
    fromZero,
  );
  const spanMs = times.at(-1) - times[0];
  const x = (index) => (spanMs === 0 ? WIDTH / 2 : ((times[index] - times[0]) / spanMs) * WIDTH);
  const y = (value) => HEIGHT - ((value - low) / (high - low)) * HEIGHT;
  const when = spanMs < DAY_MS ? clock : moment;

  const point = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const at = ((event.clientX - box.left) / box.width) * WIDTH;
    const index = times.reduce((best, _, each) => (Math.abs(x(each) - at) < Math.abs(x(best) - at) ? each : best), 0);
    const values = series.map(({ name, values }) => `${name} ${precise(values[index])}`);
    update(readout(event), [when(times[index]), ...values].join(" · "));
  };
  const picture = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": `${label}: ${series.map(({ name, values }) => `${name} ends at ${precise(values.at(-1))}`).join(", ")}`,
      onpointermove: point,
      onpointerleave: (event) => update(readout(event)),
    },
    svg("path", { class: `band ${band?.tone ?? ""}`, d: band ? bandPath(band.on, x) : "" }),
    svg("path", { class: "grid", d: [0, HEIGHT / 2, HEIGHT].map((level) => `M0 ${level}H${WIDTH}`).join("") }),
    series.map((each) => curve(each, x, y)),
  );
  const legend = [...series, ...(band ? [band] : [])].map(({ name, tone }) =>
    h("span", { class: `key ${tone}` }, name),
  );
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", {}, legend),
    h(
      "div",
      { class: "y" },
      [high, (high + low) / 2, low].map((value) => h("span", {}, (fromZero ? compact : precise)(value))),
    ),
    picture,
    h(
      "div",
      { class: "x" },
      h("span", {}, when(times[0])),
      h("span", { class: "readout", "data-keep": true }),
      h("span", {}, when(times.at(-1))),
    ),
  );
}

function readout(event) {
  return event.currentTarget.parentNode.querySelector(".readout");
}

function curve({ tone, values, filled }, x, y) {
  const points = values.map((value, index) => `${x(index).toFixed(1)} ${y(value).toFixed(1)}`).join("L");
  return svg(
    "g",
    { class: tone },
    filled && svg("path", { class: "area", d: `M${x(0)} ${HEIGHT}L${points}V${HEIGHT}Z` }),
    // The closing stroke of no length makes a lone point visible.
    svg("path", { class: values.length === 1 ? "line lone" : "line", d: `M${points}h0` }),
  );
}

function bandPath(flags, x) {
  return flags
    .map((on, index) => (on && index > 0 ? `M${x(index - 1)} 0H${x(index)}V${HEIGHT}H${x(index - 1)}Z` : ""))
    .join("");
}

/** Returns round bounds around the values. */
function range(values, fromZero) {
  const least = fromZero ? 0 : Math.min(...values);
  const most = Math.max(...values, fromZero ? 10 : least);
  const step = 10 ** Math.floor(Math.log10(most - least || Math.abs(most) || 1));
  const low = Math.floor(least / step) * step;
  return [low, Math.max(Math.ceil(most / step) * step, low + step)];
}
