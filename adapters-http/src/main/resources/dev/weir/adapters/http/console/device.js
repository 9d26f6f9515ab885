// One device: its registration, what this node has seen of it, and its readings.
import { find, get, resource, url } from "./api.js";
import { changeSecret, changeWayIn, erase, register, rename, slowDown, stateBadges, toggle } from "./device-actions.js";
import { h } from "./dom.js";
import { payload } from "./entries.js";
import { count, moment, offset } from "./format.js";
import { button, card, exact, facts, live } from "./parts.js";
import { ago } from "./pulse.js";
import { quarantinedMessages } from "./quarantine.js";
import { readings } from "./readings.js";

export function devicePage(signal, id) {
  const about = live(signal, 3000, async () => {
    const [device, activity] = await Promise.all([
      find(resource("devices/{}", id), signal),
      find(resource("activity/{}", id), signal),
    ]);
    const lastSeenAt = activity?.lastSeenAt ?? (await lastReceivedAt(id, signal));
    return card(
      "Device",
      facts(...registration(device, activity), ...behaviour(activity, lastSeenAt)),
      actions(id, device, about.refresh),
    );
  });
  const stored = readings(signal, id);
  const held = quarantinedMessages(signal, id, () => [about, held, stored].forEach((part) => part.refresh()));
  held.classList.add("optional");
  return [h("h1", {}, exact(id)), about, held, stored];
}

async function lastReceivedAt(id, signal) {
  return (await get(url("feeds/latest", { subject: id }), signal)).at(-1)?.receivedtime;
}

function registration(device, activity) {
  return [
    ["State", stateBadges(device, activity)],
    device?.name && ["Name", exact(device.name)],
    device && ["Secret", device.hasSecret ? "set" : "none"],
    device && ["Way in", device.via ? exact(device.via) : "not set"],
    device && ["Registered", moment(device.registeredAt)],
    device && device.attributes !== "{}" && ["Attributes", payload({ data: device.attributes })],
  ];
}

function behaviour(activity, lastSeenAt) {
  return [
    ["Last seen", lastSeenAt ? ago(lastSeenAt) : "never"],
    activity && [
      "Last minute",
      `${count(activity.messages)} sent, ${count(activity.resends)} resent, ${count(activity.turnedAway)} told later`,
    ],
    activity && ["Clock", activity.clockOffsetMs === null ? "none" : offset(activity.clockOffsetMs)],
  ];
}

function actions(id, device, refresh) {
  return h(
    "div",
    { class: "actions" },
    device
      ? [
          button("Rename", () => rename(device, refresh)),
          button("Change secret", () => changeSecret(device, refresh)),
          button("Way in", () => changeWayIn(device, refresh)),
          button("Slow down", () => slowDown(device, refresh)),
          button(device.enabled ? "Disable" : "Enable", () => toggle(device, refresh), { "data-key": "toggle" }),
        ]
      : button("Register", () => register(id, refresh)),
    button("Erase", () => erase(id, () => location.assign("#/devices")), { class: "danger" }),
  );
}
