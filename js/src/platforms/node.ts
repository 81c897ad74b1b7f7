// Quicker ways that Node.js has. Importing `node:fs` loads all of its streams, which takes about as long as the
// rest of a first clean.
import { createRequire } from "node:module";

interface Buffer {
  write(text: string, encoding: string): void;
  toString(encoding: string): string;
}

interface Builtins {
  "node:buffer": { Buffer: { from(memory: ArrayBufferLike, start: number, length: number): Buffer } };
  "node:fs": { readFileSync(path: URL): Uint8Array<ArrayBuffer> };
  "node:util": Pick<typeof globalThis, "TextDecoder" | "TextEncoder">;
}

const builtin = createRequire(import.meta.url) as <Name extends keyof Builtins>(name: Name) => Builtins[Name];
const [{ Buffer }, fs] = [builtin("node:buffer"), builtin("node:fs")];

// Jest hides the global ones in its jsdom environment.
export const { TextDecoder, TextEncoder } = "TextEncoder" in (globalThis as object) ? globalThis : builtin("node:util");

export function compileFile(path: URL): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(path));
}

const bufferOf = (units: Uint16Array) => Buffer.from(units.buffer, units.byteOffset, units.byteLength);

export function copyUnits(text: string, from: number, into: Uint16Array): boolean {
  bufferOf(into).write(text.slice(from, from + into.length), "utf16le");
  return true;
}

declare const process: { versions: { node: string } };

/** Only where that is quicker than its `TextDecoder`. */
export const fromUnits =
  parseInt(process.versions.node) < 24 ? (units: Uint16Array) => bufferOf(units).toString("utf16le") : undefined;
