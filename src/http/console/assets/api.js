// Calls the service with the operator's key, and asks for a key when the service wants one.

import { $ } from "./dom.js";
import { dialogForm } from "./forms.js";

const STORED_KEY = "flashstock-key";
const TIMEOUT_MS = 60_000;

let keyChanges = 0;
let refusedAtChange = -1;
let clockOffsetMs = 0;

/** The service's time, to the second: a sale's state must not depend on this device's clock. */
export const serviceNow = () => Date.now() + clockOffsetMs;

const openKeyDialog = dialogForm($("#key-dialog"), "Use this key", ({ key }) => {
  sessionStorage.setItem(STORED_KEY, key ?? "");
  keyChanges += 1;
  dispatchEvent(new Event("keychange"));
});

/** Resolves once the dialog closes. */
function askForKey(reason) {
  const dialog = $("#key-dialog");
  $("#key-reason").textContent = reason;
  if (!dialog.open) openKeyDialog();
  return new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
}

const ROLES = "A read key shows everything; an admin key can also make changes.";
$("#key-open").onclick = () => askForKey(ROLES);

/** One request. Resolves to its status and JSON body, whatever the status. */
export async function call(path, { method = "GET", body, headers } = {}) {
  const key = sessionStorage.getItem(STORED_KEY);
  const response = await fetch(path, {
    method,
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(body && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    const doubt = method === "GET" ? "" : " The change may or may not have been made.";
    throw new Error(`The service is not answering.${doubt}`);
  });
  const date = Date.parse(response.headers.get("Date"));
  if (date) clockOffsetMs = date - Date.now();
  return { status: response.status, json: await response.json().catch(() => null) };
}

function bodyOf({ status, json }) {
  if (status < 300 && json) return json;
  const failure = new Error(json?.detail ?? `The service answered ${status}.`);
  throw Object.assign(failure, { code: json?.code });
}

/** A key that was refused is not sent again, and the operator is asked once for another. */
export async function get(path, query = {}) {
  const sentAtChange = keyChanges;
  if (refusedAtChange !== sentAtChange) {
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
    const answer = await call(search.size ? `${path}?${search}` : path);
    if (answer.status !== 401) return bodyOf(answer);
    if (sentAtChange !== keyChanges) return get(path, query);
    if (refusedAtChange !== sentAtChange) {
      refusedAtChange = sentAtChange;
      const stored = sessionStorage.getItem(STORED_KEY);
      askForKey(stored ? "The service does not know that key." : `This service needs a key. ${ROLES}`);
    }
  }
  throw new Error("This service needs a key. Press Key to enter one.");
}

/** Something the operator asked for: if the key falls short, asks for another and carries on. */
export async function act(method, path, body, headers) {
  for (;;) {
    const answer = await call(path, { method, body, headers });
    if (answer.status !== 401 && answer.status !== 403) return bodyOf(answer);
    const before = keyChanges;
    await askForKey("This needs an admin key.");
    if (keyChanges === before) throw new Error("This needs an admin key.");
  }
}
