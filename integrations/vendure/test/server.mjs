// A Vendure server as a shop would run it, with no worker and no scheduler. `SETUP` says what it connects to.

import { bootstrap, DefaultLogger, LanguageCode, LogLevel, PaymentMethodHandler } from "@vendure/core";
import { FlashstockPlugin } from "../dist/vendure/src/index.js";
import { Webhook } from "./webhook.mjs";

const { databaseUrl, providerUrl, plugin, synchronize } = JSON.parse(process.env.SETUP);

async function provider(action, order, amount) {
  const response = await fetch(`${providerUrl}/${action}`, {
    method: "POST",
    body: JSON.stringify({ code: order.code, amount }),
  });
  return response.json();
}

const card = new PaymentMethodHandler({
  code: "card",
  description: [{ languageCode: LanguageCode.en, value: "A card" }],
  args: {},
  async createPayment(ctx, order, amount, args, { isNotice, paid = amount, state = "Settled" }) {
    if (!isNotice && state !== "Declined") await provider("charge", order, amount);
    return { amount: paid, state, transactionId: order.code };
  },
  settlePayment: () => ({ success: true }),
  cancelPayment: async (ctx, order, payment) => ({ success: await provider("refund", order, payment.amount) }),
  createRefund: async (ctx, input, amount, order) => ({
    state: (await provider("refund", order, amount)) ? "Settled" : "Failed",
  }),
});

const options = {
  ...plugin,
  isPresale: (ctx, customer) => customer.emailAddress.startsWith("member"),
  mayHavePass: (ctx, customer) => !customer.emailAddress.startsWith("bot"),
  passWeight: (ctx, customer) => (customer.emailAddress.startsWith("member") ? 3 : 1),
  closePayment: plugin?.closePayment ? (ctx, order) => provider("close", order) : undefined,
};
const app = await bootstrap({
  apiOptions: { hostname: "127.0.0.1", port: 0 },
  authOptions: { tokenMethod: ["bearer", "cookie"], requireVerification: false },
  catalogOptions: { stockDisplayStrategy: { getStockLevel: (ctx, variant, level) => String(level) } },
  dbConnectionOptions: { type: "postgres", url: databaseUrl, synchronize, poolSize: plugin?.poolSize },
  logger: new DefaultLogger({ level: process.env.VERBOSE ? LogLevel.Info : LogLevel.Error }),
  paymentOptions: { paymentMethodHandlers: [card] },
  plugins: plugin ? [Webhook, FlashstockPlugin.init(options)] : [Webhook],
});
process.on("disconnect", () => process.exit());
process.send(await app.getUrl());
