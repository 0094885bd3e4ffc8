// Bundles the console into dist/, which the binary embeds. With --check, fails if dist/ is out of date.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const LIBRARIES = ["preact", "@preact/signals", "@preact/signals-core", "openapi-fetch"];
const licences = LIBRARIES.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}`);

const { outputFiles } = await build({
  entryPoints: { main: "console/src/main.tsx" },
  outdir: "console/dist",
  bundle: true,
  minify: true,
  format: "esm",
  footer: { js: `/* Built from console/src, with these libraries:\n\n${licences.join("\n")}*/` },
  write: false,
});
for (const { path, text } of outputFiles) {
  if (process.argv.includes("--check")) assert(readFileSync(path, "utf8") === text, `${path} is out of date: run make console`);
  else writeFileSync(path, text);
}
