// What an operator can do to a device. Each takes what to do once it has worked.
import { call, find, url } from "./api.js";
import { ask, field } from "./dialog.js";
import { h } from "./dom.js";
import { duration } from "./format.js";
import { badge, exact, hint, notify } from "./parts.js";

const save = (id, body) => call("PUT", url`devices/${id}`, { body });

export function register(knownId, done) {
  ask({
    title: "Register a device",
    content: [
      field("Id", { name: "id", value: knownId, required: true, readonly: knownId !== "" }),
      field("Name (optional)", { name: "name" }),
      field("Secret (optional)", { name: "secret", type: "password", autocomplete: "new-password" }),
      hint("With a secret, the device must show it each time. Only its hash is kept."),
    ],
    verb: "Register",
    async act({ id: typed, name, secret }) {
      const id = knownId || typed.trim();
      if (await find(url`devices/${id}`)) throw new Error("That device is registered already.");
      await save(id, { name: name || undefined, secret: secret || undefined });
      notify("Registered ", exact(id), ".");
      done(id);
    },
  });
}

export function slowDown({ id, minIntervalMs }, done) {
  const seconds = { name: "seconds", type: "number", min: 0, max: 86_400, step: "any", required: true };
  ask({
    title: ["Slow down ", exact(id)],
    content: [
      field("Seconds between its frames or requests", { ...seconds, value: minIntervalMs / 1000 }),
      hint("What comes sooner is told to come back later, so the device keeps it. 0 lifts the limit."),
    ],
    verb: "Save",
    async act(form) {
      await save(id, { minIntervalMs: Math.round(form.seconds * 1000) });
      notify("Saved. It holds from the device's next frame.");
      done();
    },
  });
}

export function toggle({ id, enabled }, done) {
  const verb = enabled ? "Disable" : "Enable";
  const effect = enabled
    ? "It will be refused, and what it has in the backlog goes to quarantine. Its readings stay."
    : "It may send again. What it has in quarantine stays there until you release it.";
  ask({
    title: [verb, " ", exact(id)],
    content: h("p", {}, effect),
    verb,
    async act() {
      await save(id, { enabled: !enabled });
      notify(`${verb}d `, exact(id), ".");
      done();
    },
  });
}

export function erase(id, done) {
  ask({
    title: ["Erase ", exact(id)],
    content: [
      h(
        "p",
        {},
        "This removes the device and all that it has sent: stored, staged or in quarantine. It cannot be undone.",
      ),
      field("Type “erase” to confirm", { name: "confirmation", required: true, pattern: "\\s*[Ee]rase\\s*" }),
    ],
    verb: "Erase",
    danger: true,
    async act() {
      await call("DELETE", url`devices/${id}`);
      notify("Erasing ", exact(id), ". Its readings go in the background.");
      done();
    },
  });
}

/** The device is null if it is not registered. */
export function stateBadges(device, activity) {
  return [
    !device && badge("not registered", "warn"),
    device && (device.enabled ? badge("enabled", "good") : badge("disabled", "bad")),
    device?.minIntervalMs > 0 && badge(`slowed to ${duration(device.minIntervalMs)}`, "info"),
    activity?.silent && badge("silent", "warn"),
  ];
}
