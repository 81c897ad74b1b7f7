import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { OptionError } from "fumehood";
import { defaultTreeAdapter, html, parseFragment } from "parse5";

export { blogOptions } from "./blog-options.js";

export const folder = fileURLToPath(new URL(".", import.meta.url));
export const packageFolder = fileURLToPath(new URL(".", import.meta.resolve("fumehood/package.json")));

export const readLines = (path) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const needsCorpus = { skip: !process.env.FUMEHOOD_CORPUS && "FUMEHOOD_CORPUS is not set" };
export const corpus = (name) => readLines(join(process.env.FUMEHOOD_CORPUS, `${name}.jsonl`)).map((row) => row.html);

/** Runs a module in a new process, and gives what it prints. */
export function runNode(source, ...flags) {
  const options = { cwd: folder, input: source, encoding: "utf8", timeout: 120_000 };
  return execFileSync(process.execPath, ["--input-type=module", ...flags], options).trim();
}

export function assertRejects(action, message) {
  assert.throws(action, (error) => {
    assert.ok(error instanceof OptionError, error.stack);
    assert.match(error.message, message);
    return true;
  });
}

/** What a browser makes of `markup` in a `div`, as text in which the order of attributes does not count. */
export function treeOf(markup) {
  const describe = (node) =>
    node.tagName
      ? [node.tagName, node.attrs.map(({ name, value }) => `${name}=${value}`).sort(), ...node.childNodes.map(describe)]
      : node.value;
  const div = defaultTreeAdapter.createElement("div", html.NS.HTML, []);
  return JSON.stringify(parseFragment(div, markup).childNodes.map(describe));
}
