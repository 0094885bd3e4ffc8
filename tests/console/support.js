// Starts a private `flashstock dev` and opens its pages in headless Chromium.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

const BINARY = process.env.BINARY ?? "target/debug/flashstock";
const SCREENSHOTS = "target/screenshots";
/** Only a hang reaches it, however busy the machine is. */
const PATIENCE_MS = 60_000;
export const PHONE = { width: 360, height: 740 };

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  assert(found, "Chromium is not on PATH; name it in CHROMIUM");
  return found;
}

const browser = await chromium.launch({ executablePath: findChromium() });
after(() => browser.close());

/** `settings` are environment variables. */
export async function startService(settings = {}) {
  const folder = await mkdtemp(join(tmpdir(), "flashstock-console-"));
  const args = ["dev", "--listen", "127.0.0.1:0", "--data-dir", join(folder, "data")];
  const env = { ...process.env, FLASHSTOCK_LOG: "error", ...settings };
  const child = spawn(BINARY, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  const url = await new Promise((resolve, reject) => {
    exited.then(() => reject(new Error("flashstock dev did not start")), reject);
    createInterface(child.stdout).on("line", (line) => {
      const [, address] = line.match(/^flashstock is on (http:\S+)/) ?? [];
      if (address) resolve(address.replace(/\/$/, ""));
    });
  });

  /** A request that must succeed. With a body it is a POST. */
  async function api(path, body) {
    const key = settings.FLASHSTOCK_ADMIN_KEYS;
    const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    assert(response.ok, JSON.stringify(answer));
    return answer;
  }

  async function importList(text) {
    await writeFile(join(folder, "list.csv"), text);
    await promisify(execFile)(BINARY, ["import", join(folder, "list.csv"), "--url", url], { env });
  }

  async function stop() {
    child.kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  }

  return { url, api, importList, stop };
}

/** The test fails if the page throws, breaks its content policy or asks another origin for anything. */
export async function open(test, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, locale: "en-GB", ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  await page.route((asked) => asked.origin !== new URL(url).origin, (route) => {
    faults.push(`asked for ${route.request().url()}`);
    return route.abort();
  });
  test.after(async () => {
    await page.screenshot({ path: join(SCREENSHOTS, `${test.name.replace(/\W+/g, "-")}.png`), fullPage: true });
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const sees = (place, text) => place.getByText(text).first().waitFor();
export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();

/** Fills in the open dialog, by its labels, and submits it. */
export async function submit(page, verb, fields) {
  const dialog = page.locator("dialog[open]").filter({ has: page.getByRole("button", { name: verb, exact: true }) });
  for (const [label, value] of Object.entries(fields)) await dialog.getByLabel(label).fill(value);
  await press(dialog, verb);
}

/** Waits until the table row of a sale or SKU reads as given. */
export async function seesRow(page, name, state, stock, held, sold) {
  let row = page.getByRole("row").filter({ has: page.locator("th > bdi, th > a").getByText(name, { exact: true }) });
  for (const [label, count] of Object.entries({ Stock: stock, Held: held, Sold: sold })) {
    row = row.filter({ has: page.locator(`[data-label=${label}]:text-is("${count}")`) });
  }
  await row.getByText(state, { exact: true }).waitFor();
}
