import { get, url } from "./api.js";
import { register, stateBadges } from "./device-actions.js";
import { field } from "./dialog.js";
import { h } from "./dom.js";
import { count } from "./format.js";
import { paged } from "./pager.js";
import { button, card, deviceLink, exact, live, table } from "./parts.js";
import { turns } from "./poll.js";
import { ago } from "./pulse.js";
import { ranking, RANKINGS } from "./rankings.js";

const PAGE = 25;
const TYPING_MS = 200;
// A search may read the whole registry, so it is not repeated often.
const SEARCH_REST_MS = 60_000;
const COLUMNS = [
  ["Device", ({ id }) => deviceLink(id)],
  ["Name", ({ name }) => name && exact(name)],
  ["State", (device) => stateBadges(device, device.activity)],
  ["Last seen", ({ activity }) => (activity ? ago(activity.lastSeenAt) : "not since start"), "number"],
  ["Last minute", ({ activity }) => count(activity?.messages ?? 0), "number"],
];

export function devicesPage(signal) {
  const results = h("div");
  const nextSearch = turns(signal);
  const search = (text) => {
    const none = text ? "No registered device has that in its id or name." : "No device is registered yet.";
    const render = (devices) => table("Registered devices", COLUMNS, devices, none);
    results.replaceChildren(
      paged(nextSearch(), url`devices?limit=${PAGE}&q=${text}`, PAGE, render, text ? SEARCH_REST_MS : undefined),
    );
  };
  let typing;
  const oninput = (event) => {
    clearTimeout(typing);
    typing = setTimeout(() => search(event.target.value.trim()), TYPING_MS);
  };
  search("");

  const rankings = live(signal, 3000, async () => {
    const activity = await get("activity?limit=5", signal);
    return h(
      "div",
      { class: "pair" },
      Object.entries(RANKINGS).map(([name, { title }]) => card(title, ranking(name, activity))),
    );
  });
  const open = (id) => location.assign(url`#/devices/${id}`);
  return [
    h(
      "div",
      { class: "title" },
      h("h1", {}, "Devices"),
      button("Register a device", () => register("", open), { class: "solid" }),
    ),
    rankings,
    card("Registered", field("Search by id or name", { type: "search", oninput }), results),
  ];
}
