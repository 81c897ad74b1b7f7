// `scripts/bundle.js` supplies these for each platform.
declare module "#wasm/*" {
  export default function load(): WebAssembly.Module;
}

// One of the files in `platforms`.
declare module "#platform" {
  export const { TextDecoder, TextEncoder, copyUnits, fromUnits }: typeof import("./platforms/node.js");
}

declare module "node:module" {
  export function createRequire(url: string): unknown;
}
