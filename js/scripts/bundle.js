// Makes dist/ from src/ and build/. The folders differ in how each finds its WebAssembly:
//
//   node, cjs  read the file
//   workerd    imports it, since a Worker may compile nothing itself
//   web        holds its bytes, for bundlers, Deno and Bun
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { build, transform } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
rmSync("dist", { recursive: true, force: true });

const wasmOf = (name) => `build/${name}/module_bg.wasm`;

const loaders = {
  node: (name) => `import { compileFile } from "#platform";
    export default () => compileFile(new URL("../${name}.wasm", import.meta.url));`,
  workerd: (name) => `import module from "../${name}.wasm"; export default () => module;`,
  web(name) {
    const bytes = readFileSync(wasmOf(name));
    const base64 = deflateRawSync(bytes, { level: 9, memLevel: 9 }).toString("base64");
    return `import { inflateModule } from "./src/inflate.ts";
      export default () => inflateModule("${base64}", ${String(bytes.length)});`;
  },
};

for (const [platform, loader] of Object.entries(loaders)) {
  await build({
    entryPoints: ["src/index.ts", "src/mail.ts", "src/sanitize-html.ts"],
    outdir: `dist/${platform}`,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    external: ["node:*", "*.wasm"],
    plugins: [
      {
        name: "modules",
        setup(plugin) {
          plugin.onResolve({ filter: /^#platform$/ }, () => ({
            path: resolve(`src/platforms/${platform === "node" ? "node" : "web"}.ts`),
          }));
          plugin.onResolve({ filter: /^#wasm\// }, ({ path }) => ({ path: basename(path), namespace: "module" }));
          plugin.onLoad({ filter: /./, namespace: "module" }, ({ path }) => ({
            contents: loader(path),
            resolveDir: ".",
          }));
        },
      },
    ],
  });
}
for (const name of ["main", "mail", "sanitize-html"]) cpSync(wasmOf(name), `dist/${name}.wasm`);

// File by file, so that the entry points still share one engine and one class of each error.
mkdirSync("dist/cjs");
writeFileSync("dist/cjs/package.json", '{ "type": "commonjs", "sideEffects": false }\n');
for (const file of readdirSync("dist/node")) {
  const source = readFileSync(`dist/node/${file}`, "utf8")
    .replaceAll(/new URL\((".*?"), import\.meta\.url\)/g, 'require("node:path").join(__dirname, $1)')
    .replaceAll("import.meta.url", "__filename");
  writeFileSync(`dist/cjs/${file}`, (await transform(source, { format: "cjs", platform: "node" })).code);
}

// `require("sanitize-html")` gives the function itself.
for (const folder of ["cjs", "web", "workerd"]) {
  writeFileSync(`dist/${folder}/sanitize-html.cjs`, 'module.exports = require("./sanitize-html.js").default;\n');
}
writeFileSync(
  "dist/cjs/sanitize-html.d.cts",
  'import sanitizeHtml from "./sanitize-html.js";\nexport = sanitizeHtml;\n',
);

for (const folder of ["node", "cjs"]) {
  const options = ["--project", "src", "--noEmit", "false", "--emitDeclarationOnly", "--outDir", `dist/${folder}`];
  execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options], {
    stdio: ["ignore", process.stderr, "inherit"],
  });
}
