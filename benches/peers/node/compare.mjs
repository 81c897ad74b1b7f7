// The npm package beside sanitize-html and DOMPurify: speed in one process, strings in and out, and the time to
// load. It fails if the package misses one of its targets. docs/javascript.md says how to run it.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import createPurifier from "dompurify";
import { JSDOM } from "jsdom";
import theirs from "sanitize-html";
import { Sanitizer, clean, domPurifyPolicy } from "../../../js/dist/node/index.js";
import ours from "../../../js/dist/node/sanitize-html.js";
import { blogOptions } from "../../../js/test/blog-options.js";

const ROUNDS = 5;
const dist = new URL("../../../js/dist/", import.meta.url);

function expect(what, isMet) {
  if (isMet) return;
  console.log(`MISSED: ${what}`);
  process.exitCode = 1;
}

const rowsOf = (name) => readFileSync(`${process.env.FUMEHOOD_CORPUS}/${name}.jsonl`, "utf8").trim().split("\n");
const bodies = ["feeds", "pages", "mail"].flatMap(rowsOf).map((row) => JSON.parse(row).html);
const megabytes = bodies.reduce((sum, body) => sum + Buffer.byteLength(body), 0) / 1e6;

const transformTags = { a: (tagName, attribs) => ({ tagName, attribs: { ...attribs, target: "_blank" } }) };
const purifier = createPurifier(new JSDOM("").window);
const [articles, likePurifier] = [{ preset: "article" }, domPurifyPolicy].map((policy) => new Sanitizer(policy));
const cleaners = {
  "sanitize-html": (body) => theirs(body),
  "sanitize-html, a blog's settings": (body) => theirs(body, blogOptions(theirs)),
  "sanitize-html, a callback": (body) => theirs(body, { transformTags }),
  DOMPurify: (body) => purifier.sanitize(body),
  clean: (body) => clean(body),
  "the article preset": (body) => articles.clean(body),
  domPurifyPolicy: (body) => likePurifier.clean(body),
  "fumehood/sanitize-html": (body) => ours(body),
  "fumehood/sanitize-html, a blog's settings": (body) => ours(body, blogOptions(ours)),
  "fumehood/sanitize-html, a callback": (body) => ours(body, { transformTags }),
};

const speeds = {};
let firstUnits = 0;
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, cleaner] of Object.entries(cleaners)) {
    // One round of it takes as long as all the rest.
    if (name === "DOMPurify" && round !== 2) continue;
    const started = performance.now();
    // Reading from a string flattens it, which V8 would otherwise leave until after the clock.
    for (const body of bodies) firstUnits += cleaner(body).charCodeAt(0) | 0;
    speeds[name] = Math.max(speeds[name] ?? 0, (1000 * megabytes) / (performance.now() - started));
  }
}
expect("any output", firstUnits > 0);
console.log(`Node.js ${process.versions.node}, ${bodies.length} bodies, ${megabytes.toFixed(1)} MB`);
for (const [name, speed] of Object.entries(speeds)) {
  const peers = [["sanitize-html", ...name.split(", ").slice(1)].join(", "), "DOMPurify"];
  const ratios = peers.map((peer) => `${(speed / speeds[peer]).toFixed(1)} × ${peer}`);
  console.log(`${name}: ${speed.toFixed(1)} MB/s, ${ratios.join(", ")}`);
}
for (const name of ["clean", "fumehood/sanitize-html"]) {
  expect(`${name} at 10 times sanitize-html's speed`, speeds[name] >= 10 * speeds["sanitize-html"]);
  expect(`${name} at 100 times DOMPurify's speed`, speeds[name] >= 100 * speeds.DOMPurify);
}

/** The median milliseconds, in a new process, until the import has ended and until the first result. */
function timesToLoad(specifier, name) {
  const input = `const started = performance.now(), module = await import("${specifier}"), imported = performance.now();
    module.${name}("<b>a");
    console.log(JSON.stringify([imported - started, performance.now() - started]));`;
  const run = () =>
    JSON.parse(execFileSync(process.execPath, ["--input-type=module"], { cwd: import.meta.dirname, input }));
  const runs = Array.from({ length: 9 }, run);
  return [0, 1].map((index) =>
    runs
      .map((times) => times[index])
      .sort((one, other) => one - other)[4]
      .toFixed(1),
  );
}
for (const [name, ...entry] of [
  ["fumehood", `${dist}node/index.js`, "clean"],
  ["fumehood/sanitize-html", `${dist}node/sanitize-html.js`, "default"],
  ["sanitize-html", "sanitize-html", "default"],
]) {
  const [imported, cleaned] = timesToLoad(...entry);
  console.log(`${name} is imported in ${imported} ms, and has its first result in ${cleaned} ms`);
  // The import leaves compiling to the first call, so that counts too.
  if (name.startsWith("fumehood")) expect(`${name} loaded in 30 ms`, cleaned < 30);
}

const gzipped = (file) => gzipSync(readFileSync(new URL(file, dist)), { level: 9 }).length / 1000;
for (const file of readdirSync(dist).filter((name) => name.endsWith(".wasm")))
  console.log(`${file}: ${gzipped(file)} KB gzipped`);
expect("the main module within 400 KB gzipped", gzipped("main.wasm") <= 400);
