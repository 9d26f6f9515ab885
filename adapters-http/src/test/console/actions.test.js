// Each action changes what the operator saw and meant, and nothing else.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { click, confirm, copied, inspect, region, sees, until } from "./rig.js";

// A Teltonika frame with a right CRC, in a codec that Weir does not decode.
const UNDECODABLE = Buffer.from("0000000000000003100101000095c1", "hex");
const node = useNode({ flags: { "--teltonika-port": "0" } });
const { admin, get } = node;

const send = (device, key, secret) => node.send(device, key, "1", { secret });

async function sendUndecodable(imei) {
  const socket = connect(/^teltonika .*:(\d+)$/m.exec(node.server.banner)[1], "127.0.0.1");
  socket.resume().end(Buffer.concat([Buffer.from([0, imei.length]), Buffer.from(imei), UNDECODABLE]));
  await once(socket, "close");
}

const held = async (device) => (await get(`quarantine/${device}`)).map(({ messageId }) => messageId);

for (const [verb, result] of [
  ["Drop", "Dropped"],
  ["Release", "Stored"],
]) {
  test(`${verb} on a row leaves other reasons, and messages that came after it was shown`, async (t) => {
    const device = `row-${verb}`;
    await send(device, "1");
    await until(async () => (await held(device)).length === 1);
    await admin("PUT", `devices/${device}`, { via: "any" });
    await sendUndecodable(device);
    await until(async () => (await held(device)).length === 2);
    const page = await node.open(t, "quarantine");
    await click(page.getByRole("row", { name: `${device} undecodable` }), verb);
    await sendUndecodable(device);
    await until(async () => (await held(device)).length === 3);

    await click(page.getByRole("dialog"), verb);

    await sees(page, `${result} 1 `);
    assert.deepEqual(await held(device), ["1", ""]);
  });
}

test("Drop on a device's page takes only the messages that it lists", async (t) => {
  for (let key = 1; key <= 27; key++) await send("many", String(key));
  await until(async () => (await held("many")).length === 27);
  const page = await node.open(t, "devices/many");

  await confirm(page, "Drop");

  await sees(page, "Dropped 25 messages");
  assert.deepEqual(await held("many"), ["26", "27"]);
});

for (const [action, verb] of [
  ["Slow down", "Save"],
  ["Disable", "Disable"],
  ["Way in", "Save"],
  ["Change secret", "Save"],
  ["Rename", "Save"],
]) {
  test(`${action}, in a dialog that was open during an erasure, registers nothing`, async (t) => {
    const path = `devices/stale-${action.replace(" ", "-")}`;
    await admin("PUT", path, { secret: "s3cret" });
    const page = await node.open(t, path);
    await click(page, action);
    await admin("DELETE", path);

    await click(page.getByRole("dialog"), verb);

    await sees(page.getByRole("dialog"), "no longer exists");
    assert.equal((await admin("GET", path)).status, 404);
  });
}

async function startRegistering(t, id) {
  const page = await node.open(t, "devices");
  await click(page, "Register a device");
  await page.getByRole("textbox", { name: "Id", exact: true }).fill(id);
  return page;
}

async function copySecret(page) {
  const secret = await copied(page, "Secret");
  await click(page, "Done");
  return secret;
}

test("a new device gets a random secret, which is shown once and can be replaced", async (t) => {
  const page = await startRegistering(t, "random");
  await click(page, "Register");
  const first = await copySecret(page);
  assert.deepEqual([await send("random", "1"), await send("random", "1", first)], [401, 202]);

  await click(page, "Change secret");
  await click(page, "Save");
  const second = await copySecret(page);

  assert.deepEqual([await send("random", "2", first), await send("random", "2", second)], [401, 202]);
  await page.locator("dialog").waitFor({ state: "detached" });
  assert.ok(!(await page.content()).includes(second));
});

test("a device can be registered with the secret that it already has", async (t) => {
  const page = await startRegistering(t, "own");
  await page.getByRole("dialog").getByRole("combobox").selectOption("own");
  await page.getByLabel("Its secret").fill("burnt in");
  await inspect(page, "register");
  await click(page, "Register");

  await page.getByRole("heading", { name: "own" }).waitFor();
  assert.deepEqual([await send("own", "1"), await send("own", "1", "burnt in")], [401, 202]);
});

test("a tracker is registered without a secret, and its way in is shown and can be changed", async (t) => {
  const page = await startRegistering(t, "tracker");
  await page.getByRole("dialog").getByRole("combobox").selectOption("none");
  await click(page, "Register");
  await sees(region(page, "Device"), "not set");

  for (const [via, shown, status] of [
    ["teltonika", "teltonika", 403],
    ["", "not set", 202],
  ]) {
    await click(page, "Way in");
    await page.getByRole("dialog").getByRole("combobox").fill(via);
    await click(page, "Save");

    await sees(region(page, "Device"), shown);
    assert.equal(await send("tracker", "1"), status);
  }
});

test("a name can be changed and taken away, and nothing else changes", async (t) => {
  await admin("PUT", "devices/named", { name: "Cellar", secret: "s3cret" });
  const page = await node.open(t, "devices/named");

  for (const name of ["<b>Attic</b>", ""]) {
    await click(page, "Rename");
    await page.getByRole("textbox", { name: "Name" }).fill(name);
    await click(page, "Save");

    await page.locator("dialog").waitFor({ state: "detached" });
    const device = await get("devices/named");
    assert.deepEqual([device.name, device.hasSecret], [name || null, true]);
    if (name) await sees(region(page, "Device"), name);
  }
});

test("a secret can be replaced by one that the device has, and taken away", async (t) => {
  await admin("PUT", "devices/rekeyed", { secret: "old" });
  const page = await node.open(t, "devices/rekeyed");
  const change = async (kind, secret) => {
    await click(page, "Change secret");
    await page.getByRole("combobox").selectOption(kind);
    if (secret) await page.getByLabel("Its secret").fill(secret);
    await click(page, "Save");
    await page.locator("dialog").waitFor({ state: "detached" });
  };

  await change("own", "new");
  assert.deepEqual([await send("rekeyed", "1", "old"), await send("rekeyed", "1", "new")], [401, 202]);
  await change("none");
  assert.equal(await send("rekeyed", "2"), 202);
});
