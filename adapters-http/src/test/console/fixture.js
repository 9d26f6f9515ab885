// One server and one browser for the tests of a file, and the ways to talk to them.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, before } from "node:test";
import { open, startBrowser, startWeir, until } from "./rig.js";

const PORTS = { "--http-port": "0", "--tcp-port": "off", "--teltonika-port": "off" };

/** Starts `weir serve` before the file's tests, and stops it after them. `seed` runs once it is up. */
export function useNode({ token = "the-admin-token-of-this-test", flags = {}, sources, seed } = {}) {
  const folder = mkdtempSync(`${tmpdir()}/weir-console-`);
  const node = {
    token,
    sourcesFile: `${folder}/sources.toml`,
    /** Starts the server, on the port that it had before. */
    async start(more) {
      const port = node.server && { "--http-port": new URL(node.server.address).port };
      const args = Object.entries({ "--data": folder, ...PORTS, ...flags, ...port, ...more }).flat();
      node.server = await startWeir(["serve", ...args], { WEIR_ADMIN_TOKEN: token });
    },
    request(method, path, { body, headers } = {}) {
      const all = { Authorization: `Bearer ${token}`, "Content-Type": "application/json", ...headers };
      return fetch(node.server.address + path, { method, body, headers: all });
    },
    admin: (method, path, json) => node.request(method, path, { body: json && JSON.stringify(json) }),
    get: async (path) => (await node.admin("GET", path)).json(),
    /** Sends one reading, and returns the status. */
    async send(device, key, body = "{}", { secret, ...headers } = {}) {
      const path = `devices/-/readings?id=${encodeURIComponent(device)}`;
      const all = { "Idempotency-Key": key, Authorization: secret ? `Bearer ${secret}` : "", ...headers };
      return (await node.request("POST", path, { body, headers: all })).status;
    },
    /** Sends readings, each with a `source` and perhaps `timeMs` and `data`, and waits until they are settled. */
    async settle(readings) {
      for (let from = 0; from < readings.length; from += 10_000) {
        const events = readings.slice(from, from + 10_000).map(({ source, timeMs, data }, index) => {
          const time = timeMs === undefined ? undefined : new Date(timeMs).toISOString();
          return { specversion: "1.0", type: "t", source, id: time ?? String(from + index), time, data };
        });
        const body = JSON.stringify(events);
        await until(async () => {
          const { status } = await node.request("POST", "events", { body, headers: { Authorization: "" } });
          assert.ok([202, 429, 503].includes(status), `the events got ${status}`);
          return status === 202;
        });
      }
      await node.settled();
    },
    settled: () => until(async () => (await node.get("status")).backlog === 0, 120_000),
    /** Opens a page of the console, signed in. */
    async open(test, path = "", options = undefined) {
      const address = node.server.address;
      const page = await open(test, node.browser, `${address}#token=${encodeURIComponent(token)}`, options);
      await page.goto(`${address}#/${path}`);
      return page;
    },
  };
  before(async () => {
    node.browser = await startBrowser();
    if (sources) writeFileSync(node.sourcesFile, sources);
    await node.start(sources && { "--sources": node.sourcesFile });
    await seed?.();
  });
  after(async () => {
    await Promise.all([node.browser?.close(), node.server?.stop()]);
    rmSync(folder, { recursive: true });
  });
  return node;
}
