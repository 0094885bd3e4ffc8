// The shop's settings, from the environment.

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; see integrations/shop/README.md`);
  return value;
}

export const settings = {
  shopUrl: new URL(required("SHOP_URL")).origin,
  port: Number(process.env.PORT ?? 3000),
  paySeconds: Number(process.env.PAY_SECONDS ?? 600),
  flashstockUrl: required("FLASHSTOCK_URL"),
  flashstockKey: process.env.FLASHSTOCK_KEY,
  /** Where buyers' browsers reach the service. */
  flashstockPublicUrl: process.env.FLASHSTOCK_PUBLIC_URL ?? required("FLASHSTOCK_URL"),
  passSecret: required("FLASHSTOCK_PASS_SECRET"),
  stripeKey: required("STRIPE_SECRET_KEY"),
  stripeWebhookSecret: required("STRIPE_WEBHOOK_SECRET"),
  /** Only for the stand-in. */
  stripeUrl: process.env.STRIPE_URL,
};
