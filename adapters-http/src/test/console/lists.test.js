// Lists and entries: whole, exact, and in place while they refresh.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { click, confirm, download, inspect, PHONE, region, sees, until } from "./rig.js";

const node = useNode();
const numbered = (length, prefix) => Array.from({ length }, (_, n) => prefix + String(n).padStart(4, "0"));
const register = (ids) => Promise.all(ids.map((id) => node.admin("PUT", `devices/-?id=${encodeURIComponent(id)}`, {})));
const dropAll = (ids) => Promise.all(ids.map((id) => node.admin("DELETE", `quarantine/${id}`)));
const focusedRow = (page) => page.evaluate(() => document.activeElement.closest("tr")?.cells[0].textContent);

test("a focused button stays its device's while rows come and go", async (t) => {
  await node.settle([{ source: "m" }, { source: "z" }]);
  const page = await node.open(t, "quarantine");
  await page.getByRole("row", { name: /^m / }).getByRole("button", { name: "Drop" }).focus();

  await node.settle([{ source: "a" }]);
  await page.getByRole("link", { name: "a", exact: true }).waitFor();
  assert.equal(await focusedRow(page), "m");

  await dropAll(["m"]);
  await page.getByRole("link", { name: "m", exact: true }).waitFor({ state: "detached" });
  assert.equal(await focusedRow(page), undefined);
  await dropAll(["a", "z"]);
});

test("when the last page empties, the one before it is shown", async (t) => {
  const ids = numbered(26, "page-");
  await node.settle(ids.map((source) => ({ source })));
  const page = await node.open(t, "quarantine");
  await click(page, "Next");
  await sees(page, "Page 2");

  await confirm(page, "Drop");

  await sees(page.locator("tbody"), "page-0000");
  await dropAll(ids);
});

test("over a thousand unknown devices are taken into service in one action, but none that came after", async (t) => {
  await node.settle(numbered(1300, "new-").map((source) => ({ source })));
  const page = await node.open(t, "quarantine");
  await click(page, "Register all unknown devices");
  const dialog = page.getByRole("dialog", { name: "Register 1,300 unknown devices" });
  await sees(dialog, "and 1,295 more");
  await inspect(page, "register-all");
  await node.settle([{ source: "latecomer" }]);

  await click(dialog, "Register and release");

  await sees(page, "Registered 1,300 devices. Stored 1,300 readings");
  assert.deepEqual(
    (await node.get("quarantine")).map(({ device }) => device),
    ["latecomer"],
  );
  assert.equal((await node.admin("GET", "devices/latecomer")).status, 404);
  assert.equal((await node.get("devices/new-1299")).enabled, true);
});

test("each of a device's messages in quarantine can be read, and released ones join the open page", async (t) => {
  await node.settle(
    Array.from({ length: 30 }, (_, n) => ({ source: "held", timeMs: Date.now() - 60_000 + n, data: { n } })),
  );
  const page = await node.open(t, "devices/held");
  const held = region(page, "In quarantine");
  await sees(held, '{"n":24}');
  await click(held, "Next");
  await sees(held, '{"n":29}');

  await click(held, "Release");
  await page.getByLabel("Also register the device").check();
  await click(page.getByRole("dialog"), "Release");

  await sees(region(page, "Readings"), "30 values");
  await sees(region(page, "Device"), "enabled");
  await held.waitFor({ state: "detached" });
});

test("JSON is shown as it was sent: in quarantine, in the history, and in a feed that had it already", async (t) => {
  const sent = String.raw`{"z": 12.50, "2": 1e3, "1": "\u00e9\"},", "z": {"data": [9223372036854775807]}}`;
  await node.send("exact", "1", sent);
  const page = await node.open(t, "devices/exact");
  await sees(region(page, "In quarantine"), sent);
  await confirm(page, "Release");
  await sees(region(page, "Readings"), sent);

  for (const feed of ["readings", "latest?subject=exact"]) {
    await page.goto(`${node.server.address}#/feeds/${feed}`);
    await sees(region(page, "Live tail").getByRole("row").nth(1), sent);
  }
});

test("a long entry and a binary one can be read to their ends, and saved", async (t) => {
  const text = `${"line\n".repeat(20_000)}the end`;
  const bytes = Buffer.from(Array.from({ length: 1001 }, (_, index) => index % 128));
  await register(["large"]);
  await node.send("large", "text", text, { "Content-Type": "text/plain" });
  await node.send("large", "bytes", bytes, { "Content-Type": "application/octet-stream" });
  const page = await node.open(t, "feeds/readings?subject=large", PHONE);
  const dialog = page.getByRole("dialog");
  const shown = () => dialog.getByRole("group", { name: "Payload" }).textContent();

  await click(page.getByRole("row", { name: "line line" }), "Show all");
  assert.equal(await shown(), text);
  await click(dialog, "Done");
  await click(page.getByRole("row", { name: "binary" }), "Show all");

  assert.equal((await shown()).replace(/\s/g, ""), bytes.toString("hex"));
  assert.deepEqual(await download(page, dialog, "Download"), bytes);
  await inspect(page, "binary");
});

test("Back from a device returns to the search and its page", async (t) => {
  await register(numbered(30, "back-"));
  const page = await node.open(t, "devices");
  await page.getByLabel("Search by id or name").fill("back-");
  await page.waitForURL(/q=back-/);
  await sees(page, "back-0024");
  await click(page, "Next");
  await page.getByRole("link", { name: "back-0027" }).click();
  await region(page, "Device").waitFor();

  await page.goBack();

  await page.getByRole("link", { name: "back-0027" }).waitFor();
  assert.equal(await page.getByLabel("Search by id or name").inputValue(), "back-");
  await click(page, "Previous");
  await sees(page, "back-0000");
});

test("ids that mean something in an address open their own device", async (t) => {
  const page = await node.open(t);
  for (const [index, id] of [".", "..", "-", "a/b?c+d%"].entries()) {
    await register([id]);
    await node.settle([{ source: id, data: { index } }]);
    await page.goto(`${node.server.address}#/devices?q=${encodeURIComponent(id === "-" ? "" : id)}`);
    await page.getByRole("link", { name: id, exact: true }).click();
    await sees(region(page, "Readings"), `last ${index}`);
    await sees(region(page, "Device"), "enabled");
  }
});

test("a ranking goes on past five", async (t) => {
  await node.settle(numbered(8, "loud-").flatMap((source, n) => Array(200 - 10 * n).fill({ source })));
  const page = await node.open(t, "activity");

  await region(page, "Noisiest").getByRole("link", { name: "Show more" }).click();

  await sees(region(page, "Ranking").getByRole("row").nth(8), "loud-0007");
});

test("after a restart that adds the bus, its page shows it, and a feed's error has gone", async (t) => {
  const bus = await node.open(t, "bus");
  const feed = await node.open(t, "feeds/readings");
  await sees(bus, "No bus here");
  await sees(feed, "newest first");
  await node.server.stop();
  await feed.locator("main").getByRole("alert").waitFor();

  await node.start({
    "--roles": "receive,settle,feeds,bus",
    "--broker-port": "0",
    "--publish-port": "0",
    "--subscribe-port": "0",
  });

  await sees(bus, "Publish and subscribe");
  assert.equal(await bus.getByText("No bus here").count(), 0);
  await until(async () => (await feed.getByRole("alert").count()) === 0);
});
