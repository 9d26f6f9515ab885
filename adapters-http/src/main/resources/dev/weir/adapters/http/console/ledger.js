import { h } from "./dom.js";
import { clock, count } from "./format.js";
import { empty, hint } from "./parts.js";

const STALE_MS = 5000;
const PLACES = [
  ["stored", "good", "stored, each once"],
  ["duplicates", "violet", "duplicates, set aside"],
  ["quarantined", "warn", "in quarantine"],
  ["backlog", "water", "in the backlog"],
  ["erased", "grey", "erased, with their device or period"],
  ["dropped", "bad", "dropped from quarantine"],
];

/** All that was ever staged, and where it is. */
export function ledger(node) {
  if (!node.countedAt) return empty("The database has not answered yet.");
  const stale = Date.parse(node.sampledAt) - Date.parse(node.countedAt) > STALE_MS;
  const line = (sign, name, label) =>
    h(
      "tr",
      { "data-place": name },
      h("td", {}, sign),
      h("td", { class: "number" }, count(node[name])),
      h("th", { scope: "row" }, label),
    );
  return [
    h(
      "div",
      { class: "shares" },
      PLACES.map(([name, tone]) =>
        h("span", { class: tone, hidden: node[name] === 0, style: { "flex-grow": node[name] } }),
      ),
    ),
    h(
      "table",
      { class: "ledger" },
      h(
        "tbody",
        {},
        line("", "staged", "staged, since the store was made"),
        PLACES.map(([name, tone, label], index) =>
          line(index === 0 ? "=" : "+", name, h("span", { class: `key ${tone}` }, label)),
        ),
      ),
    ),
    hint(`Counted in the database at ${clock(node.countedAt)}${stale ? ", when it last answered" : ""}.`),
  ];
}
