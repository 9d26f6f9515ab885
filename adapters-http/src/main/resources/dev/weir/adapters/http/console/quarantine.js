import { call, pages, resource, url } from "./api.js";
import { ask, checkbox } from "./dialog.js";
import { h } from "./dom.js";
import { payload } from "./entries.js";
import { count, moment, plural, visible, words } from "./format.js";
import { paged } from "./pager.js";
import { badge, button, card, deviceLink, exact, hint, notify, table, task, title } from "./parts.js";
import { ago } from "./pulse.js";

const PAGE = 25;
const NAMED = 5;
const UNKNOWN = "unknown_device";
const RELEASE_TIMEOUT_MS = 300_000;
const REASON = ["Reason", ({ reason, detail }) => [badge(words(reason), "warn"), " ", visible(detail ?? "")]];
const MESSAGE_COLUMNS = [
  ["Received", ({ receivedAt }) => moment(receivedAt), "time"],
  REASON,
  ["Payload", payload, "rest"],
];

export function quarantinePage(signal) {
  const columns = [
    ["Device", ({ device }) => deviceLink(device)],
    REASON,
    ["Messages", ({ messages }) => count(messages), "number"],
    ["First", ({ firstReceivedAt }) => ago(firstReceivedAt), "number"],
    ["Last", ({ lastReceivedAt }) => ago(lastReceivedAt), "number"],
    ["Actions", (row) => actions({ ...row, what: describeGroup(row) }, list.refresh), "number"],
  ];
  const key = ({ device, reason }) => `${reason} ${device}`;
  const list = paged(signal, {
    name: "quarantine",
    first: () => url("quarantine", { limit: PAGE }),
    size: PAGE,
    render: (groups, pager) => [
      table("Quarantine", columns, groups, { key, none: "Nothing is in quarantine." }),
      pager,
    ],
  });
  const all = task("Register all unknown devices", () => registerAll(signal, list.refresh), { class: "solid" });
  return [
    title("Quarantine", all),
    card("Acknowledged and kept, but not stored", hint("Open a device to read its messages."), list),
  ];
}

/** One device's messages in quarantine, or nothing if it has none. */
export function quarantinedMessages(signal, device, onChange) {
  const render = (messages, pager, isFirstPage) => {
    if (messages.length === 0) return null;
    const shown = {
      device,
      lastNumber: messages.at(-1).number,
      what: `the ${plural(messages.length, "message")} on this page${isFirstPage ? "" : ", and all on the pages before"}`,
      someUnmapped: messages.some(({ reason }) => reason === "unmapped"),
      someUnknown: messages.some(({ reason }) => reason === UNKNOWN),
    };
    return card(
      "In quarantine",
      table("Messages in quarantine", MESSAGE_COLUMNS, messages, { key: ({ number }) => number }),
      h("div", { class: "title" }, actions(shown, onChange), pager),
    );
  };
  const first = () => resource("quarantine/{}", device, { limit: PAGE });
  return paged(signal, { name: "quarantine", first, size: PAGE, render });
}

/** Acts on the messages that are shown and no others: not those with another `reason`, nor any after `lastNumber`. */
function actions(shown, done) {
  return h(
    "div",
    { class: "actions" },
    shown.reason !== "damaged" && button("Release", () => release(shown, done)),
    button("Drop", () => drop(shown, done), { class: "danger" }),
  );
}

const selection = (pattern, { device, reason, lastNumber }) => resource(pattern, device, { upTo: lastNumber, reason });
const describeGroup = ({ messages, reason }) => `${plural(messages, "message")} (${words(reason)})`;
const outcome = ({ stored, duplicates }) =>
  `Stored ${plural(stored, "reading")}, and set aside ${plural(duplicates, "duplicate")}.`;

function releaseEffect({ reason, what, someUnmapped }) {
  const again = "with the sources file as it is now. What still cannot be mapped stays in quarantine.";
  if (reason === "unmapped") return `This maps ${what} again, ${again}`;
  if (reason === "rejected")
    return `This gives ${what} to the payload hook again. What it rejects stays in quarantine.`;
  const stores = `This stores ${what} as readings.`;
  if (reason === "disabled_device") return `${stores} The device stays disabled.`;
  return someUnmapped ? `${stores} It maps the unmapped ones again, ${again}` : stores;
}

function release(shown, done) {
  ask({
    title: ["Release ", exact(shown.device)],
    content: [
      h("p", {}, releaseEffect(shown)),
      (shown.reason === UNKNOWN || shown.someUnknown) &&
        checkbox("Also register the device, so that its next messages are stored", { name: "register" }),
    ],
    verb: "Release",
    async act({ register }) {
      if (register) await call("PUT", resource("devices/{}", shown.device), { body: {} });
      const path = selection("quarantine/{}/release", shown);
      notify(outcome((await call("POST", path, { timeoutMs: RELEASE_TIMEOUT_MS })).data));
      done();
    },
  });
}

function drop(shown, done) {
  ask({
    title: ["Drop ", exact(shown.device)],
    content: h("p", {}, `This deletes ${shown.what}. The device will not send again what was acknowledged.`),
    verb: "Drop",
    danger: true,
    async act() {
      const { data } = await call("DELETE", selection("quarantine/{}", shown));
      notify(`Dropped ${plural(data.dropped, "message")}.`);
      done();
    },
  });
}

async function registerAll(signal, done) {
  const { devices, messages, upTo, named } = await unknownDevices(signal);
  if (devices === 0) return notify("No unknown device is in quarantine.");
  ask({
    title: `Register ${plural(devices, "unknown device")}`,
    content: [
      h(
        "p",
        {},
        "This registers ",
        named.map((id, index) => [index > 0 && ", ", exact(id)]),
        devices > named.length && ` and ${count(devices - named.length)} more`,
        `, and stores ${plural(messages, "message")} from quarantine as readings.`,
      ),
      hint("They get no secret, so anyone who knows an id can send in its name. First drop any that are not yours."),
    ],
    verb: "Register and release",
    async act() {
      const total = { registered: 0, stored: 0, duplicates: 0, kept: 0 };
      const path = url("quarantine/release", { register: true, reason: UNKNOWN, upTo });
      for await (const part of pages("POST", path, { timeoutMs: RELEASE_TIMEOUT_MS })) {
        for (const name in total) total[name] += part[name];
      }
      const kept = total.kept > 0 && ` Kept ${plural(total.kept, "message")} in quarantine.`;
      notify(`Registered ${plural(total.registered, "device")}. ${outcome(total)}`, kept);
      done();
    },
  });
}

async function unknownDevices(signal) {
  const found = { devices: 0, messages: 0, upTo: 0, named: [] };
  for await (const groups of pages("GET", "quarantine?limit=1000", { signal })) {
    for (const { device, messages, lastNumber } of groups.filter(({ reason }) => reason === UNKNOWN)) {
      found.devices++;
      found.messages += messages;
      found.upTo = Math.max(found.upTo, lastNumber);
      if (found.named.length < NAMED) found.named.push(device);
    }
  }
  return found;
}
