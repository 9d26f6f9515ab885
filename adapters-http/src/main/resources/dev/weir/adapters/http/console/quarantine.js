import { call, url } from "./api.js";
import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { count, plural, visible, words } from "./format.js";
import { paged } from "./pager.js";
import { badge, button, card, deviceLink, exact, hint, notify, table } from "./parts.js";
import { ago } from "./pulse.js";

const PAGE = 25;

export function quarantinePage(signal) {
  const columns = [
    ["Device", ({ device }) => deviceLink(device)],
    ["Reason", ({ reason, detail }) => [badge(words(reason), "warn"), " ", visible(detail ?? "")]],
    ["Messages", ({ messages }) => count(messages), "number"],
    ["First", ({ firstReceivedAt }) => ago(firstReceivedAt), "number"],
    ["Last", ({ lastReceivedAt }) => ago(lastReceivedAt), "number"],
    ["Actions", ({ device }) => quarantineActions(device, list.refresh), "number"],
  ];
  const render = (groups) => table("Quarantine", columns, groups, "Nothing is in quarantine.");
  const list = paged(signal, `quarantine?limit=${PAGE}`, PAGE, render, 3000);
  return [
    h("h1", {}, "Quarantine"),
    card("Acknowledged and kept, but not stored", hint("Open a device to read its messages, or to register it."), list),
  ];
}

export function quarantineActions(id, done) {
  return h(
    "div",
    { class: "actions" },
    button("Release", () => release(id, done)),
    button("Drop", () => drop(id, done), { class: "danger" }),
  );
}

function release(id, done) {
  ask({
    title: ["Release ", exact(id)],
    content: h(
      "p",
      {},
      "All its messages in quarantine become readings. That neither registers nor enables the device.",
    ),
    verb: "Release",
    async act() {
      const { data } = await call("POST", url`quarantine/${id}/release`);
      notify(`Stored ${plural(data.stored, "reading")}, and set aside ${plural(data.duplicates, "duplicate")}.`);
      done();
    },
  });
}

function drop(id, done) {
  ask({
    title: ["Drop ", exact(id)],
    content: h(
      "p",
      {},
      "All its messages in quarantine are deleted. They were acknowledged, so the device will not send them again.",
    ),
    verb: "Drop",
    danger: true,
    async act() {
      const { data } = await call("DELETE", url`quarantine/${id}`);
      notify(`Dropped ${plural(data.dropped, "message")}.`);
      done();
    },
  });
}
