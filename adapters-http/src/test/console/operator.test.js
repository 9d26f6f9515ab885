import assert from "node:assert/strict";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { copied, inspect, open, PHONE, press, region, sees } from "./rig.js";

const TOKEN = "a token, with spaces";
const MARKUP = `<img src=x onerror="document.title='run'">/%#?&`;
const node = useNode({ token: TOKEN });

const send = (device, key, body, secret) => node.send(device, key, body, { secret });

test("a wrong token is refused, and a right one works as it is pasted, until signing out", async (t) => {
  const page = await open(t, node.browser, node.server.address);
  await page.getByLabel("Admin token").fill("wrong ✗");
  await page.keyboard.press("Enter");
  await sees(page, "does not accept that token");
  await inspect(page, "sign-in");

  await page.keyboard.type(` ${TOKEN} \n`);
  await sees(page, "no messages are arriving");
  await page.reload();
  await press(page, "Sign out");
  await page.reload();
  await page.getByLabel("Admin token").waitFor();
});

test("each page of a new server says that it is empty, and why", async (t) => {
  const page = await node.open(t);
  for (const [path, text] of [
    ["", "No device has sent anything"],
    ["devices", "No device is registered yet"],
    ["devices/nobody", "No readings are stored"],
    ["quarantine", "Nothing is in quarantine"],
    ["feeds/readings", "Waiting for the next entry"],
    ["feeds/absent", /no feed.*absent/i],
    ["tokens", "There are no tokens yet"],
    ["activity", "No device has resent anything"],
    ["bus", "does not run the bus"],
    ["nowhere", "No such page"],
  ]) {
    await page.goto(`${node.server.address}#/${path}`);
    await sees(page, text);
    await inspect(page, `empty-${path.replace("/", "-") || "pipeline"}`);
  }
});

test("a device is registered, slowed, disabled and erased by keyboard alone", async (t) => {
  const page = await node.open(t);
  await press(page, "Devices");
  await press(page, "Register a device");
  await page.keyboard.type(`${"x".repeat(129)}\n`);
  await sees(page.getByRole("dialog"), /129 bytes/);
  await inspect(page, "dialog");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await page.keyboard.type("meter-17 \n");
  const secret = await copied(page, "Secret");
  await inspect(page, "secret");
  await press(page, "Done");
  await page.getByRole("heading", { name: "meter-17", exact: true }).waitFor();

  await press(page, "Slow down");
  await page.keyboard.press("Control+A");
  await page.keyboard.type("600\n");
  await sees(page, "slowed to 10 min");
  assert.deepEqual([await send("meter-17", "1", "{}", secret), await send("meter-17", "2", "{}", secret)], [202, 429]);
  await sees(page, "2 sent, 0 resent, 1 told later");
  assert.equal(await page.evaluate(() => document.activeElement.textContent), "Slow down");

  await press(page, "Disable");
  await press(page, "Disable");
  await sees(region(page, "Device"), "disabled");
  assert.equal(await send("meter-17", "3", "{}", secret), 403);
  await press(page, "Activity");
  await sees(region(page, "Refused").getByRole("row", { name: "meter-17" }), "disabled");
  await press(page, "meter-17");

  await press(page, "Erase");
  await page.keyboard.type("erase\n");
  await sees(page, "No device is registered yet");
});

test("markup in an id or a payload is text, from quarantine to the feed, and digits are exact", async (t) => {
  const payload = `{"note":${JSON.stringify(MARKUP)},"serial":9223372036854775807,"kwh":1.5}`;
  await send(MARKUP, "1", payload);
  const tail = await node.open(t, "feeds/readings");
  const page = await node.open(t, "quarantine", PHONE);
  await page.getByRole("link", { name: MARKUP }).click();
  await sees(region(page, "In quarantine"), payload);

  await page.getByRole("button", { name: "Release" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Release" }).click();

  await sees(page, "Stored 1 reading,");
  await sees(region(page, "Readings"), payload);
  await page.getByRole("img", { name: "kwh: average ends at 1.5" }).waitFor();
  await sees(tail, payload);
  await inspect(page, "markup");
  for (const tab of [page, tail]) assert.equal(await tab.locator("main img").count(), 0);
});

test("messages in quarantine are dropped only once that is confirmed", async (t) => {
  await send("stranger", "1", "{}");
  const page = await node.open(t, "quarantine");
  await page.getByRole("button", { name: "Drop" }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal((await node.get("status")).quarantined, 1);

  await page.getByRole("button", { name: "Drop" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Drop" }).click();

  await sees(page, "Nothing is in quarantine");
});

test("a stopped server shows as disconnected, and after its restart the ledger is as it was", async (t) => {
  const page = await node.open(t);
  const ledger = () => page.locator(".ledger .number").allTextContents();
  await sees(page.locator("[data-place=dropped] .number"), "1");
  assert.deepEqual(await ledger(), ["3", "1", "0", "0", "0", "1", "1"]);

  await node.server.stop();
  await sees(page, /cannot be reached\. What you see is from/);
  await inspect(page, "disconnected");
  await node.start();

  await sees(region(page, "Summary"), "All is well");
  assert.deepEqual(await ledger(), ["3", "1", "0", "0", "0", "1", "1"]);
});
