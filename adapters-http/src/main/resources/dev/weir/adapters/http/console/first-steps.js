// What to do next on a server that has stored nothing.
import { sendCommand } from "./commands.js";
import { copyable } from "./copy.js";
import { registerNew } from "./device-actions.js";
import { h } from "./dom.js";
import { plural } from "./format.js";
import { button, card, hint, link } from "./parts.js";

export function firstSteps({ stored, quarantined, roles }) {
  if (stored !== 0 || !roles.includes("receive")) return null;
  if (quarantined > 0) {
    return card(
      "Next: take your devices into service",
      h(
        "p",
        {},
        `${plural(quarantined, "message")} arrived safely, but none is stored yet. `,
        link("#/quarantine", "Open the quarantine"),
        " to see why, and to register the senders.",
      ),
    );
  }
  return card(
    "Send the first reading",
    h("p", {}, "Nothing is stored yet. Run this in a terminal, and watch it arrive here."),
    copyable("Command", sendCommand("first-sensor")),
    h(
      "div",
      { class: "title" },
      hint("To give a device a secret, or if this server refuses unknown devices, register it first."),
      button("Register a device", registerNew),
    ),
  );
}
