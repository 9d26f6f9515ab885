import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { DESKTOP, inspect, open, PHONE, region, sees, startBrowser, startWeir } from "./rig.js";

const PATIENCE_MS = 90_000;
let browser;
let demo;

before(async () => {
  browser = await startBrowser();
  demo = await startWeir(["demo"]);
});

after(() => Promise.all([browser?.close(), demo?.stop()]));

test("the noisy device and the wrong clock are found", async (t) => {
  const page = await open(t, browser, demo.address);
  await page.getByRole("link", { name: "Activity" }).click();
  await sees(region(page, "Noisiest").getByRole("row").nth(1), "chatterbox-0", PATIENCE_MS);
  await sees(region(page, "Most resends").getByRole("row").nth(1), "chatterbox-0", PATIENCE_MS);
  await sees(region(page, "Clock off").getByRole("row", { name: "wrong-clock-0" }), "9 h ahead");
});

test("with the database slowed, the console names the step, shows devices paced, and then the recovery", async (t) => {
  const page = await open(t, browser, demo.address);
  const summary = region(page, "Summary");
  await sees(summary, /All is well: [\d,]{5,} messages a second/, PATIENCE_MS);
  assert.doesNotMatch(page.url(), /token/);
  await inspect(page, "flowing");

  await page.getByRole("button", { name: "Slow the database" }).click();
  await sees(summary, /^Storing is the slow step .* devices are being paced/, PATIENCE_MS);
  assert.deepEqual(await page.locator(".box.slow h3").allTextContents(), ["Store"]);
  await sees(page.locator(".box.source"), /[\d,]+\/s paced/);
  await sees(page.locator(".box.source"), /the backlog is at \d+% of its limit/);
  await sees(page.locator(".box.source"), /told later/, PATIENCE_MS);
  await inspect(page, "slow");

  await page.getByRole("button", { name: "Restore the database" }).click();
  await sees(summary, "All is well", PATIENCE_MS);
  await sees(page.locator(".box.source"), "Send freely");
  assert.equal(await page.locator(".box.slow").count(), 0);
  await inspect(page, "recovered");
});

for (const [name, options] of Object.entries({ desktop: DESKTOP, phone: { ...PHONE, colorScheme: "dark" } })) {
  test(`each page shows the fleet, fits and is accessible on a ${name}`, async (t) => {
    const page = await open(t, browser, demo.address, options);
    for (const [path, text] of [
      ["", "devices sent in the last minute"],
      ["devices", "sim-100"],
      ["devices/sim-7", /values? · min/],
      ["activity", "chatterbox-0"],
      ["quarantine", "unknown device"],
      ["feeds", "latest"],
      ["feeds/readings", "volts"],
      ["bus", "weir.ingest"],
    ]) {
      await page.goto(new URL(`#/${path}`, demo.address).href);
      await sees(page.locator("main"), text);
      await inspect(page, `${name}-${path.replace("/", "-") || "pipeline"}`);
    }
  });
}

// Late, since the device must first be quiet for long enough.
test("the device that fell silent is found", async (t) => {
  const page = await open(t, browser, demo.address);
  await page.getByRole("link", { name: "Activity" }).click();
  await sees(region(page, "Gone silent"), "flat-battery-0", PATIENCE_MS);
});

test("nothing was lost, and the log told of the throttling and its end", async () => {
  const { status, output } = await demo.stop();
  assert.equal(status, 0, output);
  assert.match(output, /OK: none lost, none twice/);
  assert.match(output, /WARN +Storing is the slow step[^]*INFO +Devices send freely again/);
});
