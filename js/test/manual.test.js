// The manual's examples run, and a statement with a string in its comment gives that string.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runNode } from "./support.js";

for (const page of ["javascript.md", "moving-from-sanitize-html.md"]) {
  test(page, () => {
    const examples = [
      ...readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8").matchAll(/```js\n(.*?)```/gs),
    ];
    assert.ok(examples.length > 0);
    for (const [, example] of examples) {
      const claims = /^(.*); \/\/ (".*")$/gm;
      const expected = [...example.matchAll(claims)].map((claim) => JSON.parse(claim[2]));
      assert.equal(runNode(example.replace(claims, "console.log($1);")), expected.join("\n"));
    }
  });
}
