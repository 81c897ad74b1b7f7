// The npm package on every costly shape at 2 MiB, which it reads from `js-native costly`. It fails if a clean
// takes over twice the time or memory that the `hostile` benchmark allows the native build. Arguments
// choose among the subjects below.
import { createInterface } from "node:readline";
import { Sanitizer } from "../../../js/dist/node/index.js";
import { MailSanitizer, cleanMessage } from "../../../js/dist/node/mail.js";
import sanitizeHtml from "../../../js/dist/node/sanitize-html.js";
import { blogOptions } from "../../../js/test/blog-options.js";

const MIB_MAX = 2 * 100;
const ROUNDS_MAX = 3;
const CONTEXT = { base: "https://example.org/blog/post/", remoteContent: true };

// A module's memory never shrinks, so its size is its peak.
const memories = new Set();
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) {
    super(...args);
    memories.add(this.exports.memory);
  }
};

function takePeakMib() {
  const sizes = [...memories].map((memory) => memory.buffer.byteLength / 2 ** 20);
  // The package has replaced those that grew large.
  for (const memory of memories) if (memory.buffer.byteLength > 48 << 20) memories.delete(memory);
  return Math.max(...sizes);
}

const [plain, articles, mails] = [new Sanitizer(), new Sanitizer({ preset: "article" }), new MailSanitizer()];
/** The field that each reads, how it cleans that, and how many times ammonia's time the native build may take. */
const subjects = {
  default: ["body", (body) => plain.clean(body, CONTEXT), 3],
  article: ["body", (body) => articles.clean(body, CONTEXT), 6],
  mail: ["body", (body) => mails.clean(body, CONTEXT), 6],
  "sanitize-html": ["body", (body) => sanitizeHtml(body, blogOptions(sanitizeHtml)), 6],
  message: ["message", cleanMessage, 6],
};

const isChosen = (subject) => process.argv.length === 2 || process.argv.includes(subject);

function secondsOf(clean, input) {
  const started = performance.now();
  try {
    clean(input);
  } catch (error) {
    if (error.name !== "RefusalError" || error.code === "bug") throw error;
  }
  return (performance.now() - started) / 1000;
}

const worst = {};
for await (const line of createInterface({ input: process.stdin })) {
  const row = JSON.parse(line);
  for (const [subject, [field, clean, nativeRatioMax]] of Object.entries(subjects)) {
    if (!row[field] || !isChosen(subject)) continue;
    // As natively, the best of three counts. Only a time that would be the worst so far is taken again.
    const record = (worst[subject] ??= { ratio: 0, mib: 0 });
    let ratio = Infinity;
    for (let round = 0; round < ROUNDS_MAX && ratio > Math.min(record.ratio, 2 * nativeRatioMax); round++) {
      ratio = Math.min(ratio, secondsOf(clean, row[field]) / row.ammoniaSeconds);
    }
    const mib = takePeakMib();
    if (ratio > record.ratio) Object.assign(record, { ratio, slowest: row.name });
    if (mib > record.mib) Object.assign(record, { mib, largest: row.name });
    if (ratio > 2 * nativeRatioMax || mib > MIB_MAX) {
      console.log(
        `MISSED: ${row.name} under ${subject} takes ${ratio.toFixed(1)} times ammonia's time, and ${mib} MiB`,
      );
      process.exitCode = 1;
    }
  }
}
console.table(worst);
