// Quicker ways that Node.js has. Importing `node:fs` loads all of its streams, which takes about as long as the
// rest of a first clean.
import { createRequire } from "node:module";

interface Buffer {
  write(text: string, encoding: string): void;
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

export function copyUnits(text: string, from: number, into: Uint16Array): boolean {
  Buffer.from(into.buffer, into.byteOffset, into.byteLength).write(text.slice(from, from + into.length), "utf16le");
  return true;
}
