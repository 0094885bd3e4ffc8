// Bundles the widget into dist/, which the binary embeds. With --check, fails if dist/ is out of date.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";

const minifiedText = async ({ path }) => {
  const { code } = await transform(readFileSync(path, "utf8"), { loader: "css", minify: true });
  return { contents: code, loader: "text" };
};

const { outputFiles } = await build({
  entryPoints: ["widget/src/main.tsx"],
  outfile: "widget/dist/widget.js",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  plugins: [{ name: "css", setup: (bundle) => bundle.onLoad({ filter: /\.css$/ }, minifiedText) }],
  footer: { js: `/* Built from widget/src, with preact:\n\n${readFileSync("node_modules/preact/LICENSE", "utf8")}*/` },
  write: false,
});
const [{ path, text }] = outputFiles;
if (process.argv.includes("--check")) assert(readFileSync(path, "utf8") === text, `${path} is out of date: run make widget`);
else writeFileSync(path, text);
