import js from "@eslint/js";
import globals from "globals";

const K6_GLOBALS = ["__ENV", "__ITER", "__VU", "console", "crypto", "open"];

export default [
  { ignores: ["target/", ".flashstock/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["src/**/*.js"], languageOptions: { globals: globals.browser } },
  // Parts of these tests run inside the page.
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["loadtest/**/*.js"],
    languageOptions: { globals: Object.fromEntries(K6_GLOBALS.map((name) => [name, "readonly"])) },
  },
];
