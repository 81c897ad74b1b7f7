// Runs the sanitizer that the argument names, for the report benchmark.
// The protocol is in ../../benches/report/peer.rs.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

function version(name) {
  const manifest = new URL(`node_modules/${name}/package.json`, import.meta.url);
  return JSON.parse(readFileSync(manifest)).version;
}

const node = `Node.js ${process.versions.node}`;
const sanitizers = {
  async "sanitize-html"() {
    const { default: sanitizeHtml } = await import("sanitize-html");
    return [`sanitize-html ${version("sanitize-html")} (${node})`, (body) => sanitizeHtml(body)];
  },
  async dompurify() {
    const { default: createPurifier } = await import("dompurify");
    const { JSDOM } = await import("jsdom");
    const purifier = createPurifier(new JSDOM("").window);
    const name = `DOMPurify ${version("dompurify")} (jsdom ${version("jsdom")}, ${node})`;
    return [name, (body) => purifier.sanitize(body)];
  },
};

const reply = (message) => console.log(JSON.stringify(message));
const [name, clean] = await sanitizers[process.argv[2]]();
reply(name);

let bodies = [];
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  if (request) {
    bodies = request;
    reply(bodies.map(clean));
    continue;
  }
  let bytes = 0;
  const started = performance.now();
  // Measuring a string also flattens it, which V8 would otherwise leave until after the clock.
  for (const body of bodies) bytes += Buffer.byteLength(clean(body));
  reply({ seconds: (performance.now() - started) / 1000, output_bytes: bytes });
}
