// Compiles the three WebAssembly modules, and writes each with its glue to a folder in build/.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const stdio = ["ignore", "pipe", "inherit"];
const root = fileURLToPath(new URL("../..", import.meta.url));
process.chdir(root);

/** Gives what the command prints, if it succeeds. */
function tryTo(command, ...args) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8", stdio });
  return status === 0 ? stdout.trim() : undefined;
}

// The options below are unstable ones, so only this release is sure to have them.
const [, version] = /^channel = "(.*)"/m.exec(readFileSync("rust-toolchain.toml", "utf8"));

function hasRust() {
  const isPinned = tryTo("rustc", "--version")?.startsWith(`rustc ${version} `);
  return isPinned && existsSync(join(tryTo("rustc", "--print", "sysroot"), "lib/rustlib/src/rust/library"));
}

function fetchRust() {
  if (process.platform === "linux" && tryTo("micromamba", "--version")) {
    const install = `source .ci/common.sh
      use_conda rust-wasm --no-deps rust{,-src,-std-"$(uname -m)"-unknown-linux-gnu}="$pinned_rust" >&2
      echo "$PATH"`;
    process.env.PATH = tryTo("bash", "-c", install) ?? process.env.PATH;
  }
  if (!hasRust()) tryTo("rustup", "component", "add", "rust-src");
}

process.env.RUSTUP_TOOLCHAIN = version;
if (!hasRust()) fetchRust();
if (!hasRust()) {
  console.error(`Building fumehood needs Rust ${version} with the component rust-src, which could not be fetched.
Install rustup (https://rustup.rs), and run \`rustup component add rust-src\` in this folder.
On Linux, micromamba on the PATH will do instead.`);
  process.exit(1);
}

// Not the workspace's folders, since the flags differ. Builds in different ones run side by side.
const targetDir = (name) => join(process.env.CARGO_TARGET_DIR ?? "target", "js", name);

/** Gives what cargo prints. */
async function cargo(folder, args, extraSettings) {
  const settings = {
    CARGO_TARGET_DIR: folder,
    CARGO_PROFILE_DEV_DEBUG: "false",
    ...extraSettings,
  };
  const child = spawn("cargo", ["--locked", ...args], { env: { ...process.env, ...settings }, stdio });
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return status === 0 ? printed : process.exit(1);
}

// See "How it is built" in docs/javascript.md.
const wasmFlags = [
  "-Ctarget-feature=+simd128",
  // No host is shown the message of a panic, only its trap.
  "-Zunstable-options",
  "-Cpanic=immediate-abort",
  "-Zlocation-detail=none",
  "--cfg=small_build",
  // Rewriting a loop's counters suits a processor's addressing modes, which WebAssembly lacks.
  "-Cllvm-args=-disable-lsr",
  // Above the default of 25, more tiny functions are inlined where their calls would be longer.
  "-Cllvm-args=-inline-call-penalty=40",
];
const wasmSettings = { RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: wasmFlags.join("\x1f") };
const wasmArgs = [
  "--package=fumehood-js",
  "--no-default-features",
  "--profile=wasm",
  `--target=${TARGET}`,
  "-Zbuild-std=std,panic_abort",
  "-Zbuild-std-features=optimize_for_size",
  "--message-format=json-render-diagnostics",
];

/** Our own crates are compiled at `optLevel`. */
async function buildModule(name, optLevel, buildDir) {
  const folder = join("js", "build", name);
  const levels = ["core", "gate"].map(
    (crate) => `--config=profile.wasm.package.fumehood-${crate}.opt-level=${JSON.stringify(optLevel)}`,
  );
  const messages = await cargo(buildDir, ["build", ...wasmArgs, ...levels, `--features=${name}`], wasmSettings);
  const compiled = join(buildDir, TARGET, "wasm", "fumehood_js.wasm");
  await cargo(targetDir("tool"), ["run", "--package=fumehood-js-bindgen", "--features=tool", "--", compiled, folder]);

  // The glue keeps one instance in its variables. As a function it can make another after a trap.
  const [glue, types] = ["module.js", "module.d.ts"].map((file) => readFileSync(join(folder, file), "utf8"));
  const start = "export default function (host) {\nconst { TextDecoder, TextEncoder } = host;";
  writeFileSync(join(folder, "glue.js"), `${start}\n${glue}\nreturn wasm_bindgen;\n}\n`);
  writeFileSync(join(folder, "glue.d.ts"), `${types}\nexport default function (host: object): typeof wasm_bindgen;\n`);

  // For their licences.
  const artifacts = messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const libraries = artifacts.filter(
    (each) => each.package_id?.startsWith("registry+") && each.filenames?.[0].includes(TARGET),
  );
  writeFileSync(join(folder, "libraries.json"), JSON.stringify(libraries.map((each) => dirname(each.manifest_path))));
}

await Promise.all([
  buildModule("main", "z", targetDir("main")).then(() => buildModule("sanitize-html", 3, targetDir("main"))),
  buildModule("mail", "s", targetDir("mail")),
]);
