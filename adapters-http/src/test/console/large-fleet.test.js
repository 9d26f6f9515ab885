import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { open, region, sees, startBrowser, startWeir } from "./rig.js";

const TOKEN = "large-fleet-token";
const DEVICES = 100_000;

test(
  "with 100,000 devices a page holds only what it shows, and a search reaches the last",
  { timeout: 180_000 },
  async (t) => {
    const data = mkdtempSync(`${tmpdir()}/weir-console-`);
    const env = { WEIR_ADMIN_TOKEN: TOKEN };
    const ports = ["--http-port", "0", "--tcp-port", "off", "--teltonika-port", "off"];
    const server = await startWeir(["serve", "--data", data, "--unknown-devices", "register", ...ports], env);
    t.after(() => server.stop().then(() => rmSync(data, { recursive: true })));
    const ids = Array.from({ length: DEVICES }, (_, number) => `meter-${String(number).padStart(5, "0")}`);
    for (let from = 0; from < DEVICES; from += 10_000) {
      const events = ids
        .slice(from, from + 10_000)
        .map((source) => ({ specversion: "1.0", source, id: "1", type: "t" }));
      const headers = { "Content-Type": "application/cloudevents-batch+json" };
      const post = () => fetch(`${server.address}events`, { method: "POST", headers, body: JSON.stringify(events) });
      for (let tries = 0; (await post()).status !== 202; tries++) assert.ok(tries < 100, "the events are taken");
    }
    const status = () => fetch(`${server.address}status`, { headers: { Authorization: `Bearer ${TOKEN}` } });
    while ((await (await status()).json()).backlog > 0) await setTimeout(200);
    const browser = await startBrowser();
    try {
      const page = await open(t, browser, `${server.address}#token=${TOKEN}`);
      const registered = region(page, "Registered");
      let startMs = performance.now();
      await page.getByRole("link", { name: "Devices" }).click();
      await sees(page, "100,000 devices sent in the last minute");
      await sees(registered, "meter-00024");
      t.diagnostic(`the page took ${Math.round(performance.now() - startMs)} ms`);
      assert.ok((await page.locator("tr").count()) < 50);

      await page.getByRole("button", { name: "Next" }).click();
      await sees(registered, "meter-00025");

      startMs = performance.now();
      await page.getByLabel("Search by id or name").fill(" R-99999");
      await sees(registered, "meter-99999");
      t.diagnostic(`the search took ${Math.round(performance.now() - startMs)} ms`);
      assert.equal(await registered.getByRole("link").count(), 1);
    } finally {
      await browser.close();
    }
  },
);
