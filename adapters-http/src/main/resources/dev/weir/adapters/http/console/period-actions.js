// Choosing and deleting a period of a device's history.
import { call } from "./api.js";
import { ask, field } from "./dialog.js";
import { h } from "./dom.js";
import { count, localInput, plural } from "./format.js";
import { countReadings, readingsPath } from "./history.js";
import { exact, hint, notify } from "./parts.js";
import { describePeriod, period, ZONE } from "./periods.js";

const MOST_COUNTED = 20_000;

export function askForPeriod({ fromMs, toMs }, choose) {
  const time = (label, name, ms) =>
    field(label, {
      name,
      type: "datetime-local",
      step: 1,
      max: "9999-12-31T00:00",
      required: true,
      value: localInput(ms),
    });
  ask({
    title: "Choose a period",
    content: [time("From", "from", fromMs), time("Until", "to", toMs), hint(`Times are in ${ZONE}.`)],
    verb: "Show",
    act({ from, to }) {
      if (Date.parse(from) >= Date.parse(to)) throw new Error("The period must end after it starts.");
      choose(period(Date.parse(from), Date.parse(to)));
    },
  });
}

export async function deletePeriod(id, doomed, signal, done) {
  const counted = await countReadings(id, doomed, MOST_COUNTED, signal);
  if (counted === 0) return notify("No readings are stored for this period.");
  const readings = counted > MOST_COUNTED ? `more than ${count(MOST_COUNTED)} readings` : plural(counted, "reading");
  ask({
    title: `Delete ${readings}`,
    content: [
      h("p", {}, "This deletes all that ", exact(id), " has sent for ", h("strong", {}, describePeriod(doomed)), "."),
      h(
        "p",
        {},
        "Whole readings go, with each of their fields, and so do the period's messages in the backlog and in quarantine. ",
        "The device and its other readings stay. It cannot be undone.",
      ),
    ],
    verb: "Delete",
    danger: true,
    async act() {
      await call("DELETE", readingsPath(id, doomed));
      notify(`Deleted ${describePeriod(doomed)}.`);
      done();
    },
  });
}
