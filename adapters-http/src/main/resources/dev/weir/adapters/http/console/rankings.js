import { count, offset, plural, words } from "./format.js";
import { deviceLink, hint, link, table } from "./parts.js";
import { ago } from "./pulse.js";

const DEVICE = ["Device", ({ device }) => deviceLink(device)];
const MESSAGES = ["Messages", ({ messages }) => count(messages), "number"];
const RESENDS = ["Resends", ({ resends }) => count(resends), "number"];
const TURNED_AWAY = ["Told later", ({ turnedAway }) => count(turnedAway), "number"];
const LAST_SEEN = ["Last seen", ({ lastSeenAt }) => ago(lastSeenAt), "number"];
const CLOCK = ["Clock", ({ clockOffsetMs }) => offset(clockOffsetMs), "number"];

/** How many devices a page shows of a ranking that is not its subject. */
export const TOP = 5;

export const RANKINGS = {
  noisiest: {
    title: "Noisiest",
    columns: [DEVICE, MESSAGES, RESENDS, TURNED_AWAY],
    none: "No device has sent anything in the last minute.",
    total: "sent in the last minute",
  },
  resending: {
    title: "Most resends",
    columns: [DEVICE, RESENDS, MESSAGES],
    none: "No device has resent anything in the last minute.",
    total: "resent in the last minute",
  },
  silent: {
    title: "Gone silent",
    columns: [DEVICE, LAST_SEEN],
    none: "No device has fallen silent since this node started.",
    total: "quiet for three times the usual pause",
  },
  clockOff: {
    title: "Clock off",
    columns: [DEVICE, CLOCK, LAST_SEEN],
    none: "No device's clock is off by more than five minutes.",
    total: "off by more than five minutes",
  },
  refused: {
    title: "Refused",
    columns: [
      DEVICE,
      ["Why", ({ reason }) => words(reason)],
      ["Times", ({ times }) => count(times), "number"],
      ["Last", ({ at }) => ago(at), "number"],
    ],
    none: "This node has refused no device since it started.",
    total: "refused of late",
  },
};

export function ranking(name, activity, { whole = false } = {}) {
  const { title, columns, none, total } = RANKINGS[name];
  const { devices, matching } = activity[name];
  const more = whole
    ? ` These are the first ${count(devices.length)}.`
    : [" ", link(`#/activity/${name}`, "Show more")];
  return [
    table(title, columns, devices, { key: ({ device }) => device, none }),
    matching > 0 && hint(`${plural(matching, "device")} ${total}.`, matching > devices.length && more),
  ];
}
