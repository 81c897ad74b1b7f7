// Quicker ways that Node.js has. Importing `node:fs`, or touching `crypto`, loads all of its streams, which takes
// about as long as the rest of a first clean.
import { createRequire } from "node:module";

interface Buffer {
  write(text: string, encoding: string): void;
}

interface Builtins {
  "node:buffer": { Buffer: { from(memory: ArrayBufferLike, start: number, length: number): Buffer } };
  "node:fs": {
    closeSync(file: number): void;
    openSync(path: string): number;
    readFileSync(path: URL): Uint8Array<ArrayBuffer>;
    readSync(file: number, into: ArrayBufferView): number;
  };
}

const builtin = createRequire(import.meta.url) as <Name extends keyof Builtins>(name: Name) => Builtins[Name];
const [{ Buffer }, fs] = [builtin("node:buffer"), builtin("node:fs")];
declare const process: { platform: string };

export function compileFile(path: URL): WebAssembly.Module {
  return new WebAssembly.Module(fs.readFileSync(path));
}

export function fillRandomly(words: BigUint64Array<ArrayBuffer>): void {
  if (process.platform !== "linux" || !fillFromDevice(words)) crypto.getRandomValues(words);
}

function fillFromDevice(words: BigUint64Array): boolean {
  let device;
  try {
    device = fs.openSync("/dev/urandom");
    return fs.readSync(device, words) === words.byteLength;
  } catch {
    // A sandbox may hide it.
    return false;
  } finally {
    if (device !== undefined) fs.closeSync(device);
  }
}

export function copyUnits(text: string, from: number, into: Uint16Array): boolean {
  Buffer.from(into.buffer, into.byteOffset, into.byteLength).write(text.slice(from, from + into.length), "utf16le");
  return true;
}
