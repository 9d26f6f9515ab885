// A device's page: periods, plots, downloads and deletion.
import assert from "node:assert/strict";
import { test } from "node:test";
import { useNode } from "./fixture.js";
import { click, DESKTOP, download, inspect, PHONE, press, region, sees } from "./rig.js";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const BERLIN = { ...DESKTOP, timezoneId: "Europe/Berlin" };
// The week in which Berlin's clocks go forward.
const WEEK_START = Date.parse("2024-03-25T00:00:00Z");
const SPIKE = 9000;
const node = useNode({ flags: { "--unknown-devices": "register" }, seed: sendWeek });

const plot = (page, name) => page.getByRole("group", { name, exact: true });
const rows = (page) => region(page, "Readings").locator("tbody code").allTextContents();
const each = (length, make) => Array.from({ length }, (_, index) => make(index));

function sendWeek() {
  return node.settle(
    each(7 * 1440, (minute) => {
      const wave = Math.sin((minute / 1440) * 2 * Math.PI);
      const celsius = minute === SPIKE ? 40 : Math.round(200 + 50 * wave + (minute % 7)) / 10;
      return { source: "week", timeMs: WEEK_START + minute * MINUTE, data: { celsius, meter: { kwh: minute } } };
    }),
  );
}

const openWeek = (t, options = BERLIN) => node.open(t, "devices/week", options);

/** Returns the parameters of the next request for a series that the action causes. */
async function seriesAfter(page, action) {
  const [request] = await Promise.all([page.waitForRequest(/series.*step=(?!15m)/), action()]);
  return Object.fromEntries(new URL(request.url()).searchParams);
}

async function chooseDates(page, from, to) {
  await click(page, "Dates");
  await page.getByLabel("From", { exact: true }).fill(from);
  await page.getByLabel("Until").fill(to);
  await click(page, "Show");
}

test("a week of one reading a minute is plotted whole, with its one spike", async (t) => {
  const page = await openWeek(t);

  await sees(plot(page, "celsius"), "10,080 values · min 15 · max 40");
  await sees(plot(page, "meter.kwh"), "10,080 values · min 0 · max 10,079 · last 10,079");
  assert.match((await rows(page))[0], /"kwh":10079/);
  await inspect(page, "week");
});

test("a plot fits a phone, in the dark", async (t) => {
  const page = await openWeek(t, { ...PHONE, colorScheme: "dark" });
  await sees(plot(page, "meter.kwh"), "10,080 values");
  await inspect(page, "week-phone");
});

test("dragging across a plot fetches finer steps for that part, and a reload keeps it", async (t) => {
  const page = await openWeek(t);
  await sees(plot(page, "celsius"), "10,080 values");
  await sees(page, "in steps of 15m");
  const { x, y, width } = await plot(page, "celsius").locator(".u-over").boundingBox();

  const { from, to, step } = await seriesAfter(page, async () => {
    await page.mouse.move(x + (width * 3) / 7, y + 20);
    await page.mouse.down();
    await page.mouse.move(x + (width * 4) / 7, y + 20, { steps: 4 });
    await page.mouse.up();
  });

  assert.ok(Math.abs(Date.parse(from) - (WEEK_START + 3 * DAY)) < 30 * MINUTE, from);
  assert.ok(Math.abs(Date.parse(to) - (WEEK_START + 4 * DAY)) < 30 * MINUTE, to);
  assert.match(step, /^[25]m$/);
  await page.reload();
  await sees(plot(page, "meter.kwh"), /^1,4\d\d values/);
});

test("dates are in the browser's zone, and the keyboard zooms and moves", async (t) => {
  const page = await openWeek(t);

  const asked = await seriesAfter(page, () => chooseDates(page, "2024-03-31T00:00", "2024-04-01T00:00"));

  assert.deepEqual(
    [asked.from, asked.to, asked.zone],
    ["2024-03-30T23:00:00Z", "2024-03-31T22:00:00Z", "Europe/Berlin"],
  );
  await sees(plot(page, "celsius"), "1,380 values");
  await press(page, "Zoom in");
  await sees(plot(page, "meter.kwh"), "690 values · min 8,925 · max 9,614");
  await press(page, "Later");
  await sees(plot(page, "meter.kwh"), "690 values · min 9,270 · max 9,959");
  await chooseDates(page, "2024-04-01T00:00", "2024-03-31T00:00");
  await sees(page.getByRole("dialog"), "must end after it starts");
});

test("a download has each reading of the period once, and a plot's has its steps", async (t) => {
  const page = await openWeek(t);
  await sees(plot(page, "meter.kwh"), "10,080 values");

  const readings = String(await download(page, page, "Download CSV"))
    .trim()
    .split("\n");
  const steps = String(await download(page, page, "CSV of meter.kwh"))
    .trim()
    .split("\n");

  assert.deepEqual([readings.length, new Set(readings).size], [10_081, 10_081]);
  assert.equal(steps.length, 1 + 7 * 96);
  assert.match(steps[0], /time,count,min,max,avg/);
});

test("any number of fields can be plotted: nested ones, those with odd names, and a bare number", async (t) => {
  const many = Object.fromEntries(each(20, (index) => [`f${index}`, index]));
  await node.settle([
    { source: "wide", timeMs: Date.now(), data: { ...many, "a/b~": 31, "<i>": { list: [32] }, text: "x" } },
    { source: "bare", timeMs: Date.now(), data: 21.5 },
  ]);
  const page = await node.open(t, "devices/wide");

  await click(page, "All fields");

  await sees(plot(page, "<i>.list.0"), "last 32");
  await sees(plot(page, "/a~1b~0"), "last 31");
  assert.equal(await page.locator(".plot").count(), 22);
  await click(page, "No fields");
  await page.getByRole("checkbox", { name: "f19" }).check();
  await click(page, "Another field");
  await page.keyboard.type("absent.field\n");
  await page.reload();
  await sees(plot(page, "absent.field"), "no values");
  assert.deepEqual(await page.locator(".plot h3").allTextContents(), ["f19", "absent.field"]);
  await page.goto(`${node.server.address}#/devices/bare`);
  await sees(plot(page, "value"), "last 21.5");
});

test("late and future-dated readings appear on the open page", async (t) => {
  const reading = (minutes, n) => ({ source: "live", timeMs: Date.now() + minutes * MINUTE, data: { n } });
  await node.settle([reading(-1, 1)]);
  const page = await node.open(t, "devices/live");
  await sees(plot(page, "n"), "1 value ");

  await node.settle([reading(10, 2), reading(-120, 3)]);
  await sees(plot(page, "n"), "3 values");
  await node.settle([reading(1_000_000, 4), reading(0, 5)]);

  await sees(region(page, "Readings").getByRole("row", { name: '{"n":4}' }), "ahead");
  await sees(page, "also has readings that are dated later");
  await sees(plot(page, "n"), "4 values");
  assert.deepEqual(await rows(page), ['{"n":4}', '{"n":2}', '{"n":5}', '{"n":1}', '{"n":3}']);
});

test("a device whose clock says 1970 shows its readings at once", async (t) => {
  await node.settle(each(3, (n) => ({ source: "1970", timeMs: n * MINUTE, data: { n } })));
  await sees(plot(await node.open(t, "devices/1970"), "n"), "3 values");
});

test("deleting a period says what goes, and takes only that", async (t) => {
  await node.settle(each(10, (n) => ({ source: "wrong", timeMs: WEEK_START + n * 60 * MINUTE, data: n })));
  const page = await node.open(t, "devices/wrong", BERLIN);
  await chooseDates(page, "2024-03-25T03:00", "2024-03-25T06:00");
  await click(page, "Delete period");
  const dialog = page.getByRole("dialog", { name: "Delete 3 readings" });
  await sees(dialog, "2024-03-25 03:00:00 to 2024-03-25 06:00:00 (Europe/Berlin)");
  await inspect(page, "delete-period");

  await click(dialog, "Delete");

  await sees(page, "No readings are stored for this period");
  const left = await node.get("devices/wrong/readings");
  assert.deepEqual(
    left.map(({ data }) => data),
    [0, 1, 5, 6, 7, 8, 9],
  );
});

test("silent devices are listed, also after a restart", async (t) => {
  await node.settle([{ source: "quiet-one" }]);
  await node.admin("PUT", "devices/quiet-unused", {});
  await node.server.stop();
  await node.start();
  const page = await node.open(t, "devices?q=quiet&silentFor=1s");
  const listed = region(page, "Registered");

  await sees(listed.getByRole("row", { name: "quiet-one" }), /ago|just now/);
  assert.equal(await listed.getByRole("link").count(), 1);
  await page.getByLabel("Show").selectOption("1h");
  await sees(listed, "No such device has been silent for that long");
});
