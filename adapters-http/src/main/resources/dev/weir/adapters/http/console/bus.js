import { get } from "./api.js";
import { h } from "./dom.js";
import { bytes, count, rate, words } from "./format.js";
import { badge, card, empty, exact, facts, hint, live, table } from "./parts.js";
import { turns } from "./poll.js";
import { onPulse } from "./pulse.js";

const SERVICES_SHOWN = 100;
const SERVICE_COLUMNS = [
  ["Service", ({ name }) => exact(name)],
  ["Workers", ({ instances }) => (instances === 0 ? badge("none", "warn") : count(instances)), "number"],
  ["Jobs out", ({ busy }) => count(busy), "number"],
  ["Queue", ({ waiting }) => count(waiting), "number"],
];

export function busPage(signal) {
  const place = h("div");
  const nextTurn = turns(signal);
  let running;
  onPulse(signal, ({ roles }) => {
    if (running === roles.includes("bus")) return;
    running = roles.includes("bus");
    const turn = nextTurn();
    const absent = empty("This node does not run the bus. Start it with bus among its --roles.");
    place.replaceChildren(running ? statistics(turn) : card("No bus here", absent));
  });
  return [h("h1", {}, "Bus"), place];
}

function statistics(signal) {
  let before;
  return live(signal, 1000, async () => {
    const bus = { ...(await get("bus", signal)), atMs: performance.now() };
    const earlier = before;
    before = bus;
    const total = (name) => {
      const perSecond = earlier ? (Math.max(0, bus[name] - earlier[name]) * 1000) / (bus.atMs - earlier.atMs) : 0;
      return [count(bus[name]), perSecond > 0 && h("small", {}, ` ${rate(perSecond)}/s`)];
    };
    return h(
      "div",
      { class: "stack" },
      h("div", { class: "pair" }, publishing(bus, total), requests(bus, total)),
      services(bus),
    );
  });
}

function publishing(bus, total) {
  return card(
    "Publish and subscribe",
    facts(
      ["Published", total("published")],
      ["Delivered", total("delivered")],
      ["Dropped", total("dropped"), bus.dropped > 0 && "bad"],
      ["Subscriptions", count(bus.subscriptions)],
      ["Connections", count(bus.connections)],
      ["Peers dropped", count(bus.peersDropped)],
      ["Senders slowed", count(bus.pauses)],
      ["Memory", bytes(bus.usedBytes)],
    ),
  );
}

function requests(bus, total) {
  const nacks = Object.entries(bus.nacks).filter(([, times]) => times > 0);
  return card(
    "Requests",
    facts(
      ["Taken", total("requests")],
      ["Replied to", total("replies")],
      ["Pending", count(bus.pending)],
      ["Resent", count(bus.resends)],
      ["Peers found silent", count(bus.expiries)],
      ...nacks.map(([reason, times]) => [`No reply: ${words(reason)}`, count(times), "bad"]),
    ),
  );
}

function services(bus) {
  const longestFirst = bus.services.toSorted((one, other) => other.waiting - one.waiting);
  return card(
    "Services",
    table("Services", SERVICE_COLUMNS, longestFirst.slice(0, SERVICES_SHOWN), {
      key: ({ name }) => name,
      none: "No worker offers a service, and no request waits for one.",
    }),
    longestFirst.length > SERVICES_SHOWN &&
      hint(`The ${SERVICES_SHOWN} longest queues of ${count(longestFirst.length)}.`),
  );
}
