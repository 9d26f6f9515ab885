import { call, get, resource } from "./api.js";
import { readCommand } from "./commands.js";
import { ask, checkbox, choice, field, tellSecret } from "./dialog.js";
import { h } from "./dom.js";
import { moment } from "./format.js";
import { badge, button, card, exact, hint, live, notify, table, task, title } from "./parts.js";

const BUILT_IN_FEEDS = ["readings", "latest", "devices"];
const KINDS = [
  ["consumer", "A service: whole feeds"],
  ["customer", "A customer: only their devices"],
  ["monitor", "Monitoring: status and metrics"],
];

export function tokensPage(signal) {
  const columns = [
    ["Name", ({ name }) => exact(name)],
    ["Kind", (token) => badge(kindOf(token), "info")],
    ["Reads", ({ read, monitor }) => names([...read, ...(monitor ? ["/status", "/metrics"] : [])])],
    ["Appends to", ({ append }) => names(append)],
    ["Device prefixes", ({ devices }) => names(devices ?? [])],
    ["Created", ({ createdAt }) => moment(createdAt), "time"],
    ["Actions", ({ name }) => button("Revoke", () => revoke(name, list.refresh), { class: "danger" }), "number"],
  ];
  const none = "There are no tokens yet. Give one to each service, customer and monitor, in place of the admin token.";
  const list = live(signal, 5000, async () =>
    table("Tokens", columns, await get("tokens", signal), { key: ({ name }) => name, none }),
  );
  const add = task("New token", async () => issue(await get("feeds", signal), list.refresh), { class: "solid" });
  return [title("Tokens", add), card("Access tokens", list)];
}

const names = (list) => list.map((name, index) => [index > 0 && ", ", exact(name)]);

function kindOf({ monitor, devices }) {
  if (monitor) return "monitor";
  return devices?.length > 0 ? "customer" : "service";
}

function issue(feeds, done) {
  const all = feeds.map(({ name }) => name);
  const rights = h("div", { class: "stack" }, rightsOf("consumer", all));
  const onchange = ({ target }) => rights.replaceChildren(...rightsOf(target.value, all));
  ask({
    title: "New token",
    content: [
      field("Name", { name: "name", required: true }),
      choice("For", KINDS, { name: "kind", onchange }),
      rights,
    ],
    verb: "Create",
    act: async (_, form) => (await call("POST", "tokens", { body: tokenOf(form) })).data,
    after(token) {
      done();
      const path = token.monitor ? "metrics" : ["feeds", ...token.read.slice(0, 1)].join("/");
      tellSecret(token.name, token.secret, readCommand(path, token.secret));
    },
  });
}

function rightsOf(kind, feeds) {
  const boxes = (legend, name, values, checked = []) =>
    h(
      "fieldset",
      { hidden: values.length === 0 },
      h("legend", {}, legend),
      values.map((value) => checkbox(value, { name, value, checked: checked.includes(value) })),
    );
  if (kind === "monitor") return [hint("It reads /status and /metrics, and nothing else.")];
  if (kind === "consumer") {
    const own = feeds.filter((name) => !BUILT_IN_FEEDS.includes(name));
    return [boxes("Reads", "read", feeds), boxes("Appends to", "append", own)];
  }
  return [
    h(
      "label",
      {},
      "Device prefixes, one a line",
      h("textarea", { name: "devices", required: true, spellcheck: "false" }),
    ),
    hint("It reads the history and series of each device whose id starts so. End a prefix with its separator: acme/"),
    boxes("Reads, for those devices only", "read", BUILT_IN_FEEDS, ["readings", "latest"]),
  ];
}

function tokenOf(form) {
  const token = { name: form.get("name").trim(), read: form.getAll("read"), append: form.getAll("append") };
  if (form.get("kind") === "monitor") return { name: token.name, monitor: true };
  if (token.read.length + token.append.length === 0) throw new Error("Tick at least one feed.");
  if (form.get("kind") === "customer") {
    token.devices = form.get("devices").match(/\S(.*\S)?/g);
    // A token without prefixes would read every device.
    if (!token.devices) throw new Error("Give at least one prefix.");
  }
  return token;
}

function revoke(name, done) {
  ask({
    title: ["Revoke ", exact(name)],
    content: h("p", {}, "Whoever uses it is refused from now on, and their open streams end. It cannot be undone."),
    verb: "Revoke",
    danger: true,
    async act() {
      await call("DELETE", resource("tokens/{}", name));
      notify("Revoked ", exact(name), ".");
      done();
    },
  });
}
