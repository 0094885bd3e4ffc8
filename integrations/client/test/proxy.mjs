// Stands between a client and the real service, and spoils the requests that a test asks it to.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

/** Each of `faults` gets one request, as `(response, forward)`. Later requests pass unharmed. */
export async function startProxy(test, target, faults) {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push({ at: performance.now(), key: request.headers["idempotency-key"] });
    const body = await buffer(request);
    const { method, headers } = request;
    const forward = () => fetch(target + request.url, { method, headers, body: body.length > 0 ? body : undefined });
    await (faults.shift() ?? pass)(response, forward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, seen };
}

async function pass(response, forward) {
  const answer = await forward();
  const type = answer.headers.get("Content-Type");
  response.writeHead(answer.status, type ? { "Content-Type": type } : {}).end(await answer.text());
}

export async function loseAnswer(response, forward) {
  await forward();
  response.destroy();
}

export async function hang(response, forward) {
  await forward();
}

export async function badGateway(response, forward) {
  await forward();
  response.writeHead(502, { "Content-Type": "text/html" }).end("<h1>Bad Gateway</h1>");
}

function unavailable(response, code, retryAfter) {
  response.writeHead(503, { "Content-Type": "application/problem+json", "Retry-After": retryAfter });
  response.end(JSON.stringify({ title: "Service Unavailable", status: 503, code, detail: code }));
}

export const overloaded = (retryAfter) => (response) => unavailable(response, "overloaded", retryAfter);

export async function outcomeUnknown(response, forward) {
  await forward();
  unavailable(response, "outcome_unknown", "0");
}
