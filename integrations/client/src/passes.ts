import { createHmac } from "node:crypto";

export interface PassOptions {
  /** One of the service's `pass_secrets`. */
  secret: string;
  buyer: string;
  sale: string;
  /** How long the pass works. An hour by default. */
  seconds?: number;
  /** The buyer may buy or join in the presale. */
  presale?: boolean;
  /** The buyer's chances in the draw, from 1 to 100. 1 by default. */
  weight?: number;
}

/** Signs a pass, with which one buyer's browser may hold units of one sale. It makes no request. */
export function signPass({ secret, buyer, sale, seconds = 3600, presale, weight }: PassOptions): string {
  for (const [name, value] of Object.entries({ secret, buyer, sale })) {
    if (typeof value !== "string" || value === "") throw new TypeError(`a pass needs \`${name}\`, as a string`);
  }
  if (weight !== undefined && (!Number.isInteger(weight) || weight < 1 || weight > 100)) {
    throw new RangeError("a pass's `weight` must be a whole number from 1 to 100");
  }
  const claims = { sub: buyer, sale, exp: Math.floor(Date.now() / 1000 + seconds), presale, weight };
  const signed = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}
