// Sources, connections and warnings, on a server with an MQTT port.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { DESKTOP, inspect, PHONE, region, sees } from "./rig.js";

const SECRET = "the-secret-of-the-plugs";
const MARKUP = "<img src=x onerror=alert(1)>";
const plugs = (time) => `[plugs]\nsecret = "${SECRET}"\ntopic = "tele/{device}"\ntime = "${time}"\n`;
const node = useNode({ flags: { "--mqtt-port": "0" }, sources: plugs("/at"), seed });
let port;

function publish(topic, payload) {
  const login = ["-h", "127.0.0.1", "-p", port, "-u", "plugs", "-P", SECRET];
  execFileSync("mosquitto_pub", [...login, "-q", "1", "-t", topic, "-m", JSON.stringify(payload)]);
}

function seed() {
  port = /^mqtt .*:(\d+)$/m.exec(node.server.banner)[1];
  for (let copy = 0; copy < 3; copy++) publish("tele/hall", { at: "2026-03-01T10:00:00Z" });
  publish("stat/hall", "ON");
  publish("tele/hall", { at: MARKUP, time: "2026-03-01T11:00:00Z" });
}

for (const [name, options] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  test(`a source's counts and its last error show as text on a ${name}`, async (t) => {
    const socket = connect(port, "127.0.0.1");
    t.after(() => socket.destroy());
    const page = await node.open(t, "", options);
    const sources = region(page, "Sources");

    await sees(page.locator(".box.source"), "1 on MQTT");
    await sees(sources.locator("[data-label=Quarantined]"), "1");
    assert.deepEqual(await sources.locator("td.number").allTextContents(), ["5", "1", "2", "1", "1", "0"]);
    await sees(sources, MARKUP);
    await inspect(page, `sources-${name}`);
  });
}

test("a bad sources file is a warning until it is mended, and Release then maps the records again", async (t) => {
  const page = await node.open(t);
  writeFileSync(node.sourcesFile, plugs("/time").slice(0, -4));
  const warning = region(page, "Summary").getByRole("alert");
  await sees(warning, /the old one stays in force: .*line 4/);
  await inspect(page, "sources-warning");

  writeFileSync(node.sourcesFile, plugs("/time"));
  await warning.waitFor({ state: "detached" });
  await page.getByRole("link", { name: "Quarantine" }).click();
  await page.getByRole("button", { name: "Release" }).click();
  const dialog = page.getByRole("dialog");
  await sees(dialog, "This maps 1 message (unmapped) again");
  await dialog.getByRole("button", { name: "Release" }).click();
  await sees(page, "Stored 1 reading");
});

test("all is not well while a source is disconnected from its broker", async (t) => {
  const broker = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  t.after(() => broker.close());
  await once(broker, "listening");
  const page = await node.open(t);
  const summary = region(page, "Summary");
  await sees(summary, "All is well");

  const remote = `[remote]\ntopic = "tele/{device}"\nsubscribe = "mqtt://127.0.0.1:${broker.address().port}"\n`;
  writeFileSync(node.sourcesFile, plugs("/time") + remote);

  await sees(region(page, "Sources").getByRole("row", { name: "remote" }), "disconnected");
  assert.match(await summary.textContent(), /remote/);
  assert.doesNotMatch(await summary.textContent(), /All is well/);
  writeFileSync(node.sourcesFile, plugs("/time"));
  await sees(summary, "All is well");
});
