// Writes src/openapi.ts from the service at $BASE_URL. With --check, fails if the file is out of date.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import openapiTS, { astToString } from "openapi-typescript";

const FILE = new URL("src/openapi.ts", import.meta.url);

const document = await (await fetch(`${process.env.BASE_URL}/openapi.json`)).json();
const keyed = [];
for (const [path, methods] of Object.entries(document.paths)) {
  for (const [method, operation] of Object.entries(methods)) {
    if (operation.parameters?.some(({ name }) => name === "Idempotency-Key")) keyed.push(`${method.toUpperCase()} ${path}`);
    // Every error is a `Problem`, and to say so for each status would double the file.
    operation.responses = Object.fromEntries(Object.entries(operation.responses).filter(([status]) => status < 300));
  }
}

const text = `// Generated from /openapi.json by \`make types\`.

${astToString(await openapiTS(document, { defaultNonNullable: false }))}
/** The routes that take an \`Idempotency-Key\`. */
export const KEYED_ROUTES = ${JSON.stringify(keyed, null, 4)} as const;
`;
if (process.argv.includes("--check"))
  assert(readFileSync(FILE, "utf8") === text, "the client's types are out of date: run make types");
else writeFileSync(FILE, text);
