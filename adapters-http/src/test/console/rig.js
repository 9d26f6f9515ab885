// A real server and a real browser. WEIR is the command (default bin/weir), WEIR_JAR the class path of an embedding
// host (default the jar that bin/weir builds), CHROMIUM the browser's path, and PATIENCE_MS the longest wait.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../../../../", import.meta.url));
const SCREENSHOTS = `${ROOT}adapters-http/target/screenshots`;
const WEIR = process.env.WEIR ?? `${ROOT}bin/weir`;
const JAR = process.env.WEIR_JAR ?? `${ROOT}bootstrap/target/weir.jar`;
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);
export const DESKTOP = { viewport: { width: 1320, height: 900 } };
export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true, deviceScaleFactor: 2 };

export function startWeir(args, env) {
  return start(WEIR, args, env);
}

export function startHost(args) {
  return start("java", ["-cp", JAR, fileURLToPath(new URL("Host.java", import.meta.url)), ...args]);
}

/** Starts the command, and waits for the line with the console's address. */
async function start(command, args, env = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const closed = once(child, "close");
  let output = "";
  const address = await new Promise((resolve, reject) => {
    const hear = (chunk) => {
      output += chunk;
      const line = /^console +(\S+)\n/m.exec(output);
      if (line) resolve(line[1]);
    };
    child.stdout.on("data", hear);
    child.stderr.on("data", hear);
    closed.then(() => reject(new Error(`weir ended:\n${output}`)), reject);
  });
  const stop = async () => {
    child.kill("SIGTERM");
    return { status: (await closed)[0], output };
  };
  return { address, banner: output, stop };
}

export function startBrowser() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens a tab that fails the test on a script error, a breach of the policy, an unknown parameter or a foreign request. */
export async function open(test, browser, address, options = DESKTOP) {
  const context = await browser.newContext({ ...options, permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(address).origin) faults.push(`asked for ${request.url()}`);
  });
  page.on("response", async (response) => {
    const problem = response.status() === 400 ? await response.text().catch(() => "") : "";
    if (problem.includes("parameter")) faults.push(`${response.url()}: ${problem}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/** Requires that the page fits its window and breaks no rule of accessibility, and keeps a picture of it. */
export async function inspect(page, name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: `${SCREENSHOTS}/${name}.png`, fullPage: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, name);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${name}, ${id}: ${html}`)),
    [],
  );
}

export function sees(place, text, timeout) {
  return place.getByText(text).first().waitFor({ timeout });
}

export function region(page, name) {
  return page.getByRole("region", { name, exact: true });
}

export function click(place, name) {
  return place.getByRole("button", { name, exact: true }).click();
}

/** Presses a button, and then the one of the same name in the dialog that it opens. */
export async function confirm(page, name) {
  await click(page, name);
  await click(page.getByRole("dialog"), name);
}

/** Uses nothing but Tab and Enter. */
export async function press(page, name) {
  await page.locator("a:visible, button:visible").filter({ hasText: name }).first().waitFor();
  for (let tabs = 0; tabs < 100; tabs++) {
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(() => document.activeElement.closest("a, button")?.textContent);
    if (focused === name) return page.keyboard.press("Enter");
  }
  assert.fail(`Tab does not reach ${name}`);
}

/** Presses Copy beside the text with this label, and returns what is then on the clipboard. */
export async function copied(place, label) {
  const box = place.getByRole("group", { name: label, exact: true }).locator("..");
  await click(box, "Copy");
  await sees(box, "Copied");
  return box.evaluate(() => navigator.clipboard.readText());
}

/** Presses a button, and returns the bytes of the file that it saves. */
export async function download(page, place, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(place, name)]);
  return readFileSync(await file.path());
}

export async function until(condition, patienceMs = 30_000) {
  const deadline = Date.now() + patienceMs;
  while (!(await condition())) {
    assert.ok(Date.now() < deadline, `it never came true: ${condition}`);
    await setTimeout(50);
  }
}
