// It is run from the repository's root, so that it covers all of its JavaScript.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["js/build", "js/dist", "**/target"] },
  js.configs.recommended,
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: globals.node } },
  {
    files: ["js/test/hosts/page.js", "{core,examples}/**/*.js"],
    languageOptions: { globals: globals.browser },
    // Assigning `innerHTML` to itself parses it again.
    rules: { "no-self-assign": ["error", { props: false }] },
  },
  {
    files: ["js/src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "./src/tsconfig.json", tsconfigRootDir: import.meta.dirname } },
  },
);
