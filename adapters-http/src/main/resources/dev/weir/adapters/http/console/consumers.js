// The host's consumers and its outbox. Only an application that embeds Weir has them.
import { count, duration, plural } from "./format.js";
import { lastError } from "./last-error.js";
import { badge, card, exact, facts, link, table } from "./parts.js";

const behind = (number, ageMs) => count(number) + (number > 0 ? `, for ${duration(ageMs)}` : "");
const COLUMNS = [
  ["Consumer", ({ name }) => exact(name)],
  ["Feed", ({ feed }) => link(`#/feeds/${feed}`, exact(feed))],
  [
    "State",
    ({ failures }) => (failures > 0 ? badge(`failed ${plural(failures, "time")}`, "bad") : badge("ok", "good")),
  ],
  ["Lag", ({ lag, lagAgeMs }) => behind(lag, lagAgeMs), "number"],
  ["Last error", ({ lastError: error, failures }) => lastError(error?.message, error?.at, failures > 0)],
];

export function consumers({ consumers: all }) {
  return all.length > 0 && card("Consumers", table("Consumers", COLUMNS, all, { key: ({ name }) => name }));
}

export function outbox({ outbox: { backlog, backlogAgeMs, missingFeeds } }) {
  return (
    backlog > 0 &&
    card(
      "Outbox",
      facts(
        ["Events not yet in their feeds", count(backlog)],
        ["Oldest", duration(backlogAgeMs)],
        missingFeeds.length > 0 && ["Feeds that are missing", missingFeeds.join(", "), "bad"],
      ),
    )
  );
}
