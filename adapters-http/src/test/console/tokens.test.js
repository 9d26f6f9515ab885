import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { click, copied, inspect, open, PHONE, press, region, sees } from "./rig.js";

const node = useNode({ token: "base64+like/token+of+this+test==" });

const run = (command) => execFileSync("sh", ["-c", command], { stdio: "pipe" }).toString();

function statuses(secret, ...paths) {
  const headers = { Authorization: `Bearer ${secret}` };
  return Promise.all(paths.map(async (path) => (await node.request("GET", path, { headers })).status));
}

async function startToken(t, name, kind, options) {
  const page = await node.open(t, "tokens", options);
  await press(page, "New token");
  await page.getByLabel("Name").fill(name);
  await page.getByRole("combobox").selectOption(kind);
  return page;
}

test("a token with a plus signs in from the address", async (t) => {
  await sees(await open(t, node.browser, `${node.server.address}#token=${node.token}`), "All is well");
});

test("an empty server leads from a command to copy to the first plot", async (t) => {
  const page = await node.open(t);
  const command = await copied(region(page, "Send the first reading"), "Command");
  await inspect(page, "first-reading");

  assert.match(run(command), /^HTTP\/1.1 202/);

  await page.getByRole("link", { name: "Open the quarantine" }).click();
  await click(page, "Register all unknown devices");
  await click(page, "Register and release");
  await sees(page, "Registered 1 device. Stored 1 reading");
  await page.getByRole("link", { name: "Pipeline" }).click();
  await sees(page.locator("[data-place=stored] .number"), "1");
  assert.equal(await page.getByRole("region", { name: /first reading|Next:/ }).count(), 0);
  await page.getByRole("link", { name: "first-sensor" }).click();
  await sees(page, "last 21.5");
});

test("the command that comes with a device's secret works, whatever its id", async (t) => {
  const id = "it's $(odd)/..";
  const page = await node.open(t, "devices");
  await click(page, "Register a device");
  await page.keyboard.type(`${id}\n`);

  assert.match(run(await copied(page.getByRole("dialog"), "Command")), /^HTTP\/1.1 202/);

  await click(page, "Done");
  await sees(region(page, "Readings"), '{"celsius": 21.5}');
});

test("a service's token reads the feeds that were ticked, until it is revoked", async (t) => {
  const page = await startToken(t, "billing", "consumer");
  await page.getByRole("checkbox", { name: "latest" }).check();
  await click(page, "Create");
  const secret = await copied(page, "Secret");
  assert.match(run(await copied(page, "Command")), /^HTTP\/1.1 200/);
  assert.deepEqual(await statuses(secret, "feeds/latest", "feeds/readings"), [200, 403]);
  await click(page, "Done");

  await click(page.getByRole("row", { name: "billing service latest" }), "Revoke");
  await click(page.getByRole("dialog"), "Revoke");

  await sees(page, "There are no tokens yet");
  assert.deepEqual(await statuses(secret, "feeds/latest"), [401]);
});

test("a customer's token needs a prefix, and reads only those devices", async (t) => {
  const page = await startToken(t, "acme", "customer", PHONE);
  await page.getByLabel("Device prefixes").fill(" \n");
  await click(page, "Create");
  await sees(page, "Give at least one prefix");
  await inspect(page, "token-customer");
  await page.getByLabel("Device prefixes").fill("first- \n\nacme, inc/");
  await click(page, "Create");

  const secret = await copied(page, "Secret");
  const [own, other] = await statuses(secret, "devices/first-sensor/readings", "devices/other/readings");
  assert.deepEqual([own, [403, 404].includes(other)], [200, true]);
  assert.deepEqual((await node.get("tokens"))[0].devices.toSorted(), ["acme, inc/", "first-"]);
  await click(page, "Done");
  await sees(page.getByRole("row", { name: /acme.*customer/ }), "first-");
});

test("a monitor's token reads the status and the metrics, and no feed", async (t) => {
  const page = await startToken(t, "prometheus", "monitor");
  await click(page, "Create");

  assert.deepEqual(
    await statuses(await copied(page, "Secret"), "status", "metrics", "feeds/readings"),
    [200, 200, 403],
  );
  await click(page, "Done");
  await page.getByRole("row", { name: "prometheus monitor" }).waitFor();
  await inspect(page, "tokens");
});
