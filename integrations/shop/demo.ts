// `make shop`: starts a throwaway flashstock, stocks it, and runs the shop. Without Stripe's keys, also the stand-in.

import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Flashstock, unwrap } from "flashstock";
import { DROP, RAFFLE } from "./src/catalogue.ts";
import { startStandIn } from "./stand-in/server.ts";

const shopUrl = `http://127.0.0.1:${process.env.PORT ?? 3000}`;
const secret = (): string => randomBytes(32).toString("hex");

/** Gives its address. It and its data go when this process does. */
async function startService(settings: Record<string, string>): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "flashstock-shop-"));
  // The settings of a real deployment are not for this one.
  const inherited = Object.entries(process.env).filter(([name]) => !/^FLASHSTOCK_(?!TOOLS)/.test(name));
  const env = { ...Object.fromEntries(inherited), FLASHSTOCK_LOG: "error", ...settings };
  const args = ["dev", "--listen", "127.0.0.1:0", "--data-dir", join(folder, "data")];
  const service = spawn(process.env.BINARY ?? "flashstock", args, { env, stdio: ["ignore", "pipe", "inherit"], detached: true });
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "exit"]) process.on(event, () => service.kill());
  service.on("exit", (code) => {
    rmSync(folder, { recursive: true, force: true });
    process.exit(code ?? 1);
  });
  const [line] = (await once(createInterface(service.stdout), "line")) as [string];
  const url = /http:\S+/.exec(line)?.[0];
  if (!url) throw new Error(`flashstock did not print its address, but: ${line}`);
  return url;
}

const passSecret = secret();
const flashstockUrl = await startService({ FLASHSTOCK_PASS_SECRETS: passSecret, FLASHSTOCK_CORS_ORIGINS: shopUrl });
Object.assign(process.env, { SHOP_URL: shopUrl, FLASHSTOCK_PASS_SECRET: passSecret });
Object.assign(process.env, { FLASHSTOCK_URL: flashstockUrl, FLASHSTOCK_PUBLIC_URL: flashstockUrl, FLASHSTOCK_KEY: "" });

const flashstock = new Flashstock({ url: flashstockUrl });
const inSeconds = (seconds: number): string => new Date(Date.now() + seconds * 1000).toISOString();
const SALES = [
  { product: DROP, stock: 20, rules: { starts_at: inSeconds(20) } },
  { product: RAFFLE, stock: 1, rules: { starts_at: inSeconds(180), waitlist: { offer_seconds: 600 } } },
];
for (const { product, stock, rules } of SALES) {
  const { sale, sizes } = product;
  unwrap(await flashstock.call("POST /sales", { body: { sale, per_buyer_limit: 1, hold_seconds: 600, ...rules } }));
  for (const sku of Object.keys(sizes)) unwrap(await flashstock.call("POST /skus", { body: { sku, sale, stock } }));
}

if (!process.env.STRIPE_SECRET_KEY) {
  const key = `sk_test_${secret()}`;
  const webhookSecret = `whsec_${secret()}`;
  const { url } = await startStandIn({ key, webhookSecret, webhookUrl: `${shopUrl}/stripe/webhook`, lateMs: 5000 });
  Object.assign(process.env, { STRIPE_URL: url, STRIPE_SECRET_KEY: key, STRIPE_WEBHOOK_SECRET: webhookSecret });
}

await import("./src/main.ts");
