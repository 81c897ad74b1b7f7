// The installed package loads, with no flag and no `await`, wherever it says that it does.
import assert from "node:assert/strict";
import { execFileSync, execSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { chromium } from "playwright-core";
import * as vite from "vite";
import { folder, packageFolder, runNode } from "./support.js";

const EXPECTED = '<p>é😀\uFFFD<img src="https://xn--bcher-kva.example/a?seen"></p> да <b>a</b>b true';
const hosts = join(folder, "hosts");
const scratch = mkdtempSync(join(tmpdir(), "fumehood-"));
after(() => rmSync(scratch, { recursive: true }));

const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };
const run = (command, ...args) =>
  execFileSync(command, args, { cwd: hosts, env, encoding: "utf8", timeout: 60_000 }).trim();

test("the README's example runs", () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(packageFolder, "README.md"), "utf8"));
  assert.equal(runNode(`${example}console.log("done")`), "done");
});

test("the package needs no other, and runs no script when it is installed", () => {
  const { dependencies, scripts } = JSON.parse(readFileSync(join(packageFolder, "package.json"), "utf8"));
  assert.deepEqual([dependencies, Object.keys(scripts).filter((name) => name.includes("install"))], [undefined, []]);
});

test("the main module is at most 400 KB gzipped", () => {
  const bytes = gzipSync(readFileSync(join(packageFolder, "dist/main.wasm")), { level: 9 }).length;
  assert.ok(bytes <= 400_000, `it has ${bytes} bytes; see "How it is built" in docs/javascript.md`);
});

test("Node.js, by import", () => assert.equal(run(process.execPath, "print.js"), EXPECTED));

test("Node.js, by require", () => {
  const require = createRequire(import.meta.url);
  const [main, mail, sanitizeHtml] = ["fumehood", "fumehood/mail", "fumehood/sanitize-html"].map(require);
  assert.equal(main.clean("<b>a"), "<b>a</b>");
  assert.throws(() => mail.cleanMessage(""), main.RefusalError);
  assert.equal(sanitizeHtml("<i>a", { transformTags: { i: sanitizeHtml.simpleTransform("b") } }), "<b>a</b>");
});

test("Node.js, from a bundle that stands alone", async () => {
  const contents = 'console.log(require("fumehood/sanitize-html")("<b>a"))';
  const outfile = join(scratch, "bundle.cjs");
  await esbuild.build({ stdin: { contents, resolveDir: hosts }, bundle: true, platform: "node", outfile });
  assert.equal(run(process.execPath, outfile), "<b>a</b>");
});

test("Deno", () => assert.equal(run("deno", "run", "--no-prompt", "--cached-only", "print.js"), EXPECTED));

test("Bun", () => assert.equal(run("bun", "--no-install", "print.js"), EXPECTED));

test("Cloudflare's workerd, from a bundle such as Wrangler makes", async () => {
  const conditions = ["workerd", "worker", "browser"];
  await esbuild.build({
    entryPoints: [join(hosts, "worker.js")],
    bundle: true,
    format: "esm",
    conditions,
    loader: { ".wasm": "copy" },
    outdir: scratch,
  });
  const files = readdirSync(scratch).filter((file) => file.endsWith(".wasm"));
  const modules = [
    '(name = "worker.js", esModule = embed "worker.js")',
    ...files.map((file) => `(name = "${file}", wasm = embed "${file}")`),
  ];
  const config = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (modules = [${modules}], compatibilityDate = "2025-01-01"))]);`;
  writeFileSync(join(scratch, "config.capnp"), config);
  assert.equal(run("workerd", "test", join(scratch, "config.capnp")), EXPECTED);
});

test("Chromium, through Vite, on a page that requires Trusted Types", async (context) => {
  const config = {
    root: hosts,
    logLevel: "error",
    build: { outDir: join(scratch, "site") },
    preview: { host: "127.0.0.1", port: 0 },
  };
  await vite.build(config);
  const server = await vite.preview(config);
  context.after(() => server.close());
  const executablePath = execSync('command -v "${FUMEHOOD_CHROMIUM:-chromium}"', { encoding: "utf8" }).trim();
  const browser = await chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  assert.deepEqual(await page.evaluate(() => globalThis.results), [EXPECTED, "TypeError", "a", "b"]);
});

test("the types hold for import and for require", () => {
  assert.equal(
    run("tsc", "--noEmit", "--strict", "--module", "node16", "--target", "es2022", "types.mts", "types.cts"),
    "",
  );
});
