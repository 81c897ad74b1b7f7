// node run.mjs MODULE WAY: reads a JSON list of bodies, and writes the list of their results.
import { readFileSync } from "node:fs";

const [path, way] = process.argv.slice(2);
// With no imports, the module can have neither a clock nor random bytes.
const { instance } = await WebAssembly.instantiate(readFileSync(path), {});
const { memory, fumehood_buffer, fumehood_run } = instance.exports;

function buffer(bytes) {
  // This may grow the memory, which replaces `memory.buffer`.
  const address = fumehood_buffer(bytes) >>> 0;
  return Buffer.from(memory.buffer, address, bytes);
}

const results = JSON.parse(readFileSync(0, "utf8")).map((body) => {
  buffer(Buffer.byteLength(body)).write(body);
  return buffer(fumehood_run(Number(way))).toString();
});
process.stdout.write(JSON.stringify(results));
