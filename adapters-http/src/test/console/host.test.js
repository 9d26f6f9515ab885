// The console in an application that embeds Weir, under a prefix.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before, test } from "node:test";
import { click, inspect, open, region, sees, startBrowser, startHost } from "./rig.js";

const TOKEN = "the-admin-token-of-this-test";
const folder = mkdtempSync(`${tmpdir()}/weir-console-`);
let browser;
let host;

before(async () => {
  writeFileSync(`${folder}/fault`, "");
  browser = await startBrowser();
  host = await startHost([folder, TOKEN]);
  const headers = { Authorization: `Bearer ${TOKEN}` };
  await fetch(`${host.address}devices/meter`, { method: "PUT", headers });
  const reading = { method: "POST", headers: { "Idempotency-Key": "1" }, body: '{"kwh": 7}' };
  await fetch(`${host.address}devices/meter/readings`, reading);
});

after(async () => {
  await Promise.all([browser?.close(), host?.stop()]);
  rmSync(folder, { recursive: true });
});

test("all is not well while a consumer fails, and its error goes when it has recovered", async (t) => {
  const page = await open(t, browser, `${host.address}#token=${TOKEN}`);
  const billing = region(page, "Consumers").getByRole("row", { name: "billing" });
  await sees(billing, "no tariff for <b>meter</b>");
  assert.match(await billing.locator("[data-label=Lag]").textContent(), /^1, for /);
  const summary = await region(page, "Summary").textContent();
  assert.match(summary, /consumer billing/);
  assert.doesNotMatch(summary, /All is well/);
  await inspect(page, "consumer-failing");

  rmSync(`${folder}/fault`);

  await sees(region(page, "Summary"), "All is well");
  assert.doesNotMatch(await billing.textContent(), /no tariff/);
  await click(billing, "Show");
  await sees(page.getByRole("dialog"), "no tariff");
});

test("the outbox is shown only while events wait in it", async (t) => {
  const page = await open(t, browser, `${host.address}#token=${TOKEN}`);
  await region(page, "Consumers").waitFor();
  assert.equal(await region(page, "Outbox").count(), 0);

  // A running host empties its outbox at once, so the backlog is written into its answer.
  await page.route("**/pipeline", async (route) => {
    const node = await (await route.fetch()).json();
    assert.deepEqual(node.outbox, { backlog: 0, backlogAgeMs: 0, missingFeeds: [] });
    await route.fulfill({ json: { ...node, outbox: { backlog: 1234, backlogAgeMs: 5000, missingFeeds: ["orders"] } } });
  });

  await sees(region(page, "Outbox"), "1,234");
  await sees(region(page, "Summary"), "missing feed orders");
  await page.unrouteAll({ behavior: "wait" });
});

test("plots and feeds work under the prefix", async (t) => {
  const page = await open(t, browser, `${host.address}#token=${TOKEN}`);
  await page.goto(`${host.address}#/feeds/readings`);
  await sees(page, '{"kwh": 7}');
  await page.goto(`${host.address}#/devices/meter`);
  await sees(page, "1 value · min 7 · max 7");
});

test("a user whom the host has let in is not asked for a token", async (t) => {
  const page = await open(t, browser, host.address);
  await page.getByLabel("Admin token").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  // This stands in for a host's login, which makes each request an admin's whatever token it shows.
  await page.route("**", (route) => {
    return route.continue({ headers: { ...route.request().headers(), "weir-authorization": `Bearer ${TOKEN}` } });
  });

  await page.reload();

  await sees(region(page, "Summary"), "All is well");
  assert.equal(await page.getByRole("button", { name: "Sign out" }).count(), 0);
});
