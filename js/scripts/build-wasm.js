// Compiles the three WebAssembly modules, and writes each with its glue to a folder in build/.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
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

function hasTarget() {
  return existsSync(tryTo("rustc", "--print", "target-libdir", "--target", TARGET) ?? "");
}

function fetchTarget() {
  if (process.platform === "linux" && tryTo("micromamba", "--version")) {
    // conda-forge lacks this target for some releases of Rust, but has it for our oldest.
    const install = `source .ci/common.sh
      version=$(sed -n 's/^rust-version = "\\(.*\\)"/\\1.0/p' Cargo.toml)
      use_conda rust-wasm --no-deps rust{,-std-${TARGET},-std-"$(uname -m)"-unknown-linux-gnu}="$version" >&2
      echo "$PATH"`;
    process.env.PATH = tryTo("bash", "-c", install) ?? process.env.PATH;
  }
  if (!hasTarget()) tryTo("rustup", "target", "add", TARGET);
}

if (!hasTarget()) fetchTarget();
if (!hasTarget()) {
  console.error(`Building fumehood needs Rust with the target ${TARGET}, which could not be fetched.
Install rustup (https://rustup.rs), and run \`rustup target add ${TARGET}\` in this folder.
On Linux, micromamba on the PATH will do instead.`);
  process.exit(1);
}

// Not the workspace's folders, since this may be another compiler. Builds in different ones run side by side.
const targetDir = (name) => join(process.env.CARGO_TARGET_DIR ?? "target", "js", name);

/** Gives what cargo prints. */
async function cargo(folder, args, rustFlags) {
  const settings = {
    CARGO_TARGET_DIR: folder,
    CARGO_PROFILE_DEV_DEBUG: "false",
    CARGO_ENCODED_RUSTFLAGS: rustFlags.join("\x1f"),
  };
  const child = spawn("cargo", ["--locked", ...args], { env: { ...process.env, ...settings }, stdio });
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  return status === 0 ? printed : process.exit(1);
}

const wasmFlags = [
  "-Ctarget-feature=+simd128",
  // The messages of panics would name folders of this machine.
  `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
  `--remap-path-prefix=${process.cwd()}=fumehood`,
];

async function buildModule(name, buildDir) {
  const folder = join("js", "build", name);
  const build = ["build", "--package=fumehood-js", "--profile=wasm", `--target=${TARGET}`, "--no-default-features"];
  // Most of what this module writes is then read by the gate alone.
  if (name === "sanitize-html") build.push("--config=profile.wasm.package.fumehood-gate.opt-level=3");
  const messages = await cargo(
    buildDir,
    [...build, `--features=${name}`, "--message-format=json-render-diagnostics"],
    wasmFlags,
  );
  const compiled = join(buildDir, TARGET, "wasm", "fumehood_js.wasm");
  await cargo(
    targetDir("tool"),
    ["run", "--package=fumehood-js-bindgen", "--features=tool", "--", compiled, folder],
    [],
  );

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
  buildModule("main", targetDir("main")).then(() => buildModule("sanitize-html", targetDir("main"))),
  buildModule("mail", targetDir("mail")),
]);
