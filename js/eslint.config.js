// It is run from the repository's root, so that it also covers the benchmarks.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["js/build", "js/dist"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  { files: ["js/test/hosts/page.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["js/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "./src/tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  },
);
