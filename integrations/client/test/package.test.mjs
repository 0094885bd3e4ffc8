import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { startService } from "../../../tests/console/service.js";

const run = promisify(execFile);
const { url } = await startService();

test("packed and installed in an empty folder, it prints what its README's first example says", async (test) => {
  const cwd = await mkdtemp(join(tmpdir(), "flashstock-package-"));
  test.after(() => rm(cwd, { recursive: true }));
  const packed = await run("npm", ["pack", "--silent", "--workspace", "flashstock", "--pack-destination", cwd]);
  await writeFile(join(cwd, "package.json"), "{}");
  await run("npm", ["install", "--prefer-offline", "--no-audit", `./${packed.stdout.trim()}`], { cwd });

  const readme = await readFile(join(cwd, "node_modules/flashstock/README.md"), "utf8");
  const [, example] = readme.match(/```js\n(.*?)```/s);
  await writeFile(join(cwd, "example.mjs"), example);
  const { stdout } = await run("node", ["example.mjs"], { cwd, env: { ...process.env, FLASHSTOCK_URL: url, FORCE_COLOR: "0" } });
  const promised = [...example.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => line);
  assert.deepEqual(stdout.trim().split("\n"), promised);

  const required = await run("node", ["--print", "require('flashstock').Checkout.name"], { cwd });
  assert.equal(required.stdout.trim(), "Checkout");
});
