// A buyer's browser, and what the widget's tests do with it.

import assert from "node:assert/strict";
import { browser, DESK, photograph } from "../console/browser.js";

export const PASS_SECRET = "a-secret-that-only-the-widget-tests-use";
export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** One device, whose tabs share their storage. The test fails if a page throws or breaks its content policy. */
export async function device(test, options) {
  const context = await browser.newContext({ viewport: DESK, locale: "en-GB", timezoneId: "Europe/Berlin", ...options });
  context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    if (!test.passed && context.pages()[0]) await photograph(context.pages()[0], `failed ${test.name}`);
    await context.unrouteAll({ behavior: "ignoreErrors" });
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

export async function tab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const reaches = (page, stage) => page.locator(`flashstock-sale[stage=${stage}]`).waitFor();
export const choose = (page, name) => page.getByRole("radio", { name }).check();

/** Spares a test the wait for the next poll. */
export const nudge = (page) => page.evaluate(() => dispatchEvent(new Event("online")));
