// What an operator can do to a device. Each takes what to do once it has worked.
import { deviceAddress } from "./address.js";
import { call, find, resource } from "./api.js";
import { sendCommand } from "./commands.js";
import { ask, choice, field, tellSecret } from "./dialog.js";
import { h, update } from "./dom.js";
import { duration } from "./format.js";
import { badge, exact, hint, notify } from "./parts.js";

const WAYS_IN = ["native", "teltonika", "http", "mqtt", "bus", "any"];
const SECRETS = {
  random: "Make a random secret",
  own: "Use a secret that the device already has",
  none: "No secret: a tracker that cannot show one",
};

const save = async (id, body, headers) => (await call("PUT", resource("devices/{}", id), { body, headers })).data;

/** Without the condition, a dialog that was open during an erasure would register the device again. */
async function change(id, body) {
  try {
    return await save(id, body, { "If-Match": "*" });
  } catch (error) {
    throw error.status === 412 ? new Error("This device no longer exists.") : error;
  }
}

/** Registers a device whose id is still to be typed, and opens its page. */
export function registerNew() {
  register("", (id) => location.assign(deviceAddress(id)));
}

export function register(knownId, done) {
  ask({
    title: "Register a device",
    content: [
      field("Id", { name: "id", value: knownId, required: true, readonly: knownId !== "" }),
      field("Name (optional)", { name: "name" }),
      secretFields(),
    ],
    verb: "Register",
    async act({ id: typed, name, ...form }) {
      const id = knownId || typed.trim();
      if (await find(resource("devices/{}", id))) throw new Error("That device is registered already.");
      const device = await save(id, { name: name || undefined, ...secretOf(form) });
      notify("Registered ", exact(id), ".");
      return device;
    },
    after: (device) => showSecret(device, () => done(device.id)),
  });
}

export function rename({ id, name }, done) {
  ask({
    title: ["Name of ", exact(id)],
    content: [field("Name", { name: "name", value: name }), hint("A label to search by. The id stays as it is.")],
    verb: "Save",
    async act(form) {
      await change(id, { name: form.name.trim() || null });
      notify("Saved.");
      done();
    },
  });
}

export function changeSecret({ id }, done) {
  ask({
    title: ["Change the secret of ", exact(id)],
    content: [h("p", {}, "Its present secret, if it has one, stops working at once."), secretFields()],
    verb: "Save",
    async act(form) {
      const device = await change(id, secretOf(form));
      notify("Saved.");
      return device;
    },
    after: (device) => showSecret(device, done),
  });
}

function secretFields() {
  const ownSecret = h("div");
  const onchange = ({ target }) => {
    const input = { name: "secret", type: "password", autocomplete: "new-password", required: true };
    update(ownSecret, target.value === "own" && field("Its secret", input));
  };
  return [
    choice("Secret", Object.entries(SECRETS), { name: "kind", onchange }),
    ownSecret,
    hint("A device with a secret must show it each time. Without one, anyone who knows the id can send in its name."),
  ];
}

function secretOf({ kind, secret = null }) {
  return kind === "random" ? { generateSecret: true } : { secret };
}

/** Only a secret that Weir has just made is in the answer. */
function showSecret({ id, secret }, after) {
  if (secret) tellSecret(id, secret, sendCommand(id, secret), after);
  else after();
}

export function changeWayIn({ id, via }, done) {
  ask({
    title: ["Way in of ", exact(id)],
    content: [
      field("Way in", { name: "via", value: via, list: "ways-in" }),
      h(
        "datalist",
        { id: "ways-in" },
        WAYS_IN.map((value) => h("option", { value })),
      ),
      hint(
        "A device without a secret is refused by every other way. If this is empty, its next stored message sets it.",
      ),
    ],
    verb: "Save",
    async act(form) {
      await change(id, { via: form.via.trim() || null });
      notify("Saved.");
      done();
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
      await change(id, { minIntervalMs: Math.round(form.seconds * 1000) });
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
      await change(id, { enabled: !enabled });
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
      await call("DELETE", resource("devices/{}", id));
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
