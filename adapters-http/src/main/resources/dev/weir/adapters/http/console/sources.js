import { count } from "./format.js";
import { lastError } from "./last-error.js";
import { badge, card, exact, hint, table } from "./parts.js";
import { now } from "./pulse.js";

const ERROR_PASSES_MS = 60_000;
const BROKER_TONES = { connected: "good", disconnected: "bad", standby: "grey" };
const counted = (title, name) => [title, (source) => count(source[name]), "number"];
const COLUMNS = [
  ["Source", ({ name }) => exact(name)],
  ["Broker", ({ broker }) => (broker ? badge(broker, BROKER_TONES[broker]) : "–")],
  counted("Received", "received"),
  counted("Stored", "stored"),
  counted("Duplicates", "duplicates"),
  counted("Ignored", "ignored"),
  counted("Quarantined", "quarantined"),
  counted("No identity", "unidentified"),
  ["Last error", (source) => lastError(source.lastError, source.lastErrorAt, isFailing(source))],
];

function isFailing({ broker, lastErrorAt }) {
  return broker === "disconnected" || now() - Date.parse(lastErrorAt) < ERROR_PASSES_MS;
}

/** How each source is doing, or nothing on a node without sources. */
export function sources(node) {
  return (
    node.sources.length > 0 &&
    card(
      "Sources",
      table("Sources", COLUMNS, node.sources, { key: ({ name }) => name }),
      hint(
        "Stored, duplicates and quarantined count since the store was made; the others since this node started. ",
        "A record with no identity has neither time nor id, so its resend is stored again.",
      ),
    )
  );
}
