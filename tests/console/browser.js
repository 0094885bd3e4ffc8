// Opens the console in headless Chromium, and works it as a person does: by its words.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

/** Only a hang reaches it, however busy the machine is. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
export const DESK = { width: 1360, height: 900 };
export const PHONE = { width: 360, height: 740 };

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const places = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  assert(found, "Chromium is not on PATH; name it in CHROMIUM");
  return found;
}

/** It can reach nothing but this machine. */
const FLAGS = [
  "--disable-gpu",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
];

export const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
after(() => browser.close());

/** The test fails if the page throws, breaks its content policy or asks another origin for anything. */
export async function open(test, url, { fakeClock, ...options } = {}) {
  const page = await browser.newPage({
    viewport: DESK,
    locale: "en-GB",
    timezoneId: "Europe/Berlin",
    reducedMotion: "reduce",
    ...options,
  });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith("data:") && new URL(request.url()).origin !== new URL(url).origin)
      faults.push(`asked for ${request.url()}`);
  });
  // Spares building the binary again while the console is being worked on.
  if (process.env.FROM_DIST) {
    await page.route("**/console/main.*", (route) =>
      route.fulfill({ path: join("console/dist", basename(route.request().url())) }),
    );
  }
  test.after(async () => {
    if (!test.passed) await photograph(page, `failed ${test.name}`);
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (fakeClock) await page.clock.install();
  await page.goto(url);
  return page;
}

export const photograph = (page, name, fullPage = true) =>
  page.screenshot({ path: join("target/screenshots", `${name.replace(/\W+/g, "-")}.png`), fullPage });

export async function accessibilityFaults(page) {
  if (await page.evaluate(() => !globalThis.axe)) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

const LOOKS = { phone: { viewport: PHONE, colorScheme: "dark" }, desk: { viewport: DESK, colorScheme: "light" } };

/** At both widths, the page as it stands must pass axe and fit the screen. It leaves a screenshot of each. */
export async function inspect(page, name) {
  for (const [look, { viewport, colorScheme }] of Object.entries(LOOKS)) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await photograph(page, `${name} ${look}`, (await dialog(page).count()) === 0);
    assert.deepEqual(await accessibilityFaults(page), [], `${name} on a ${look}`);
    const overflow = await page.evaluate(() =>
      Math.max(...[...document.querySelectorAll("html, dialog, .card")].map((box) => box.scrollWidth - box.clientWidth)),
    );
    assert.equal(overflow, 0, `${name} on a ${look}`);
  }
}

export const sees = (place, text) => place.getByText(text).filter({ visible: true }).first().waitFor();
export const button = (place, name) => place.getByRole("button", { name, exact: true });
export const follow = (place, name) => place.getByRole("link", { name, exact: true }).first().click();
export const card = (page, name) => page.getByRole("region", { name, exact: true });
export const dialog = (page) => page.getByRole("dialog");
export const row = (place, name) => place.getByRole("row", { name });
export const standing = (page) => page.getByRole("banner").getByRole("status");
export const textOf = (page) => page.getByRole("main").innerText();
export const field = (place, label) => place.getByLabel(label, { exact: true });

export async function press(place, name) {
  const target = button(place, name);
  // As a dialog closes, the buttons behind it rest. One must not be judged ready before that.
  if (await target.and(target.page().locator("body:has(dialog[open]) main button")).count()) await target.click({ trial: true });
  await target.click();
}

/** `true` ticks a box or an option. */
export async function fill(place, fields) {
  for (const [label, value] of Object.entries(fields)) {
    if (value === true) await place.getByLabel(label).check();
    else await field(place, label).last().fill(value);
  }
}

/** Fills in the open dialog, and sends it. */
export async function submit(page, verb, fields = {}) {
  await fill(dialog(page), fields);
  await press(dialog(page), verb);
}

export async function enterKey(page, Key) {
  await fill(page, { Key });
  await press(page, "Use this key");
}

/** Waits until a field is marked as wrong, with this text beside it. */
export const seesFault = (page, label, text) =>
  sees(page.locator(".field", { has: field(page, label).and(page.locator("[aria-invalid=true]")) }), text);

export const seesFigure = (page, title, value) =>
  page.locator(`.figures > div:has(dt:text-is("${title}")) dd:text-is("${value}")`).first().waitFor();

export async function search(page, text) {
  await page.getByRole("searchbox", { name: "Search" }).fill(text);
  await page.keyboard.press("Enter");
}

export async function download(page, start) {
  const [file] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFile(await file.path(), "utf8");
}

/** The service gets the next such request, and the page never hears of it again. */
export function loseAnswer(page, pattern) {
  // The route stays: removing a page's last one lets the request that it holds go through.
  let isLost = false;
  return page.route(pattern, async (route) => {
    if (isLost || route.request().method() === "GET") return route.fallback();
    isLost = true;
    await route.fetch();
    return route.abort();
  });
}

/** Holds back matching requests until the returned function is called. */
export async function holdBack(page, matches) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  await page.route("**", async (route) => {
    if (matches(route.request())) await released;
    await route.fallback();
  });
  return release;
}
