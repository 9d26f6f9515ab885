import assert from "node:assert/strict";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { region, sees } from "./rig.js";

const DEVICES = 100_000;
const node = useNode({ flags: { "--unknown-devices": "register" } });

test("with 100,000 devices a page holds only what it shows, and a search reaches the last", async (t) => {
  await node.settle(Array.from({ length: DEVICES }, (_, n) => ({ source: `meter-${String(n).padStart(5, "0")}` })));
  const page = await node.open(t, "activity");
  await sees(page, "100,000 devices sent in the last minute");
  const registered = region(page, "Registered");
  let startMs = performance.now();
  await page.getByRole("link", { name: "Devices" }).click();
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
});
