import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

const TYPESCRIPT = ["**/*.ts", "**/*.tsx"];
const K6_GLOBALS = ["__ENV", "__ITER", "__VU", "console", "crypto", "open"];

export default [
  { ignores: ["target/", ".flashstock/", "**/dist/", "integrations/client/src/openapi.ts"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" },
  },
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: TYPESCRIPT })),
  {
    files: TYPESCRIPT,
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { "react-hooks": hooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  { files: ["*/build.js", "integrations/**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  // Parts of these tests run inside the page.
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["loadtest/**/*.js"],
    languageOptions: { globals: Object.fromEntries(K6_GLOBALS.map((name) => [name, "readonly"])) },
  },
];
