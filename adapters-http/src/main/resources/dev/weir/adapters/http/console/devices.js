import { address, setParameters } from "./address.js";
import { url } from "./api.js";
import { registerNew, stateBadges } from "./device-actions.js";
import { choice, field } from "./dialog.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { paged, rewind } from "./pager.js";
import { button, card, deviceLink, exact, table, title } from "./parts.js";
import { byCost, turns } from "./poll.js";
import { ago } from "./pulse.js";

const LIST = "devices";
const PAGE = 25;
const TYPING_MS = 200;
const SILENCES = [
  ["", "All devices"],
  ["10m", "Silent for 10 minutes"],
  ["1h", "Silent for an hour"],
  ["1d", "Silent for a day"],
  ["7d", "Silent for a week"],
  ["30d", "Silent for 30 days"],
];
const COLUMNS = [
  ["Device", ({ id }) => deviceLink(id)],
  ["Name", ({ name }) => name && exact(name)],
  ["State", (device) => stateBadges(device, device.activity)],
  ["Last seen", lastSeen, "number"],
  ["Last minute", ({ activity }) => count(activity?.messages ?? 0), "number"],
];

export function devicesPage(signal) {
  const { parameters } = address();
  const results = h("div");
  const nextSearch = turns(signal);
  const search = () => {
    const query = { q: text.control.value.trim() || null, silentFor: silence.control.value || null };
    setParameters(query);
    results.replaceChildren(list(nextSearch(), query));
  };
  const searchAnew = () => {
    if (signal.aborted) return;
    rewind(LIST);
    search();
  };
  let typing;
  const oninput = () => {
    clearTimeout(typing);
    typing = setTimeout(searchAnew, TYPING_MS);
  };
  const text = field("Search by id or name", { type: "search", value: parameters.get("q"), oninput });
  const silence = choice("Show", silences(parameters.get("silentFor") ?? ""), {
    value: parameters.get("silentFor"),
    onchange: searchAnew,
  });
  search();
  return [
    title("Devices", button("Register a device", registerNew, { class: "solid" })),
    card("Registered", h("div", { class: "filters" }, text, silence), results),
  ];
}

/** The address may name any time. */
function silences(chosen) {
  return SILENCES.some(([value]) => value === chosen) ? SILENCES : [...SILENCES, [chosen, `Silent for ${chosen}`]];
}

function list(signal, query) {
  return paged(signal, {
    name: LIST,
    first: () => url("devices", { limit: PAGE, ...query }),
    size: PAGE,
    // A search may read the whole registry.
    rest: byCost,
    render: (devices, pager) => [
      table("Registered devices", COLUMNS, devices, { key: ({ id }) => id, none: none(query) }),
      pager,
    ],
  });
}

function none({ q, silentFor }) {
  if (silentFor) return `No ${q ? "such " : ""}device has been silent for that long.`;
  return q ? "No registered device has that in its id or name." : "No device is registered yet.";
}

function lastSeen({ activity, lastReceivedAt }) {
  const time = lastReceivedAt ?? activity?.lastSeenAt;
  return time ? ago(time) : "not since start";
}
