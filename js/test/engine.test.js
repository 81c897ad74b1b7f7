// Whatever a caller does, the module stays usable and its memory bounded.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Sanitizer, clean } from "fumehood";
import sanitizeHtml from "fumehood/sanitize-html";
import { runNode } from "./support.js";

/** The start of a script in which `instances` lists the exports of every instance, and `calls` counts their calls. */
const WATCHED = `
  const [instances, calls, { Instance }] = [[], { compile: [], random: [] }, WebAssembly];
  const draw = crypto.getRandomValues.bind(crypto);
  crypto.getRandomValues = (bits) => (calls.random.push(draw(bits).join()), bits);
  WebAssembly.Instance = function (...args) {
    const exports = { ...new Instance(...args).exports };
    const { compile } = exports;
    exports.compile = (...args) => (calls.compile.push(args.join()), compile(...args));
    instances.push(exports);
    return { exports };
  };
  const { Sanitizer, clean } = await import("fumehood");
  const { default: sanitizeHtml } = await import("fumehood/sanitize-html");
  const { cleanMessage } = await import("fumehood/mail");`;

test("what a callback throws reaches the caller, and no later callback runs", () => {
  for (const thrown of [new Error("mine"), undefined]) {
    let count = 0;
    const fail = () => {
      count++;
      throw thrown;
    };
    const body = "<a href=a>a</a><a href=b>b</a>";
    assert.throws(
      () => clean(body, { urlHook: fail }),
      (error) => error === thrown,
    );
    assert.throws(
      () => sanitizeHtml(body, { transformTags: { a: fail } }),
      (error) => error === thrown,
    );
    assert.equal(count, 2);
    assert.equal(clean("<b>a"), "<b>a</b>");
  }
});

test("a callback may clean again, also with so many policies that its own is forgotten", () => {
  const inner = new Sanitizer({ attributeHook: ({ value }) => value.toUpperCase() });
  const attributeHook = ({ value }) => {
    for (let number = 0; number < 300; number++) clean("", { linkRel: `r${number}` });
    assert.throws(() => clean("ab", { budget: { inputBytes: 1 } }));
    return inner.text(inner.clean(`<i title=x>${value}${"!".repeat(1 << 20)}`)).slice(0, 2);
  };
  assert.equal(clean("<b title=a>1</b><b title=b>2</b>", { attributeHook }), '<b title="a!">1</b><b title="b!">2</b>');
  assert.equal(inner.clean("<b title=a>"), '<b title="A"></b>');
});

test("a callback that cleans without end is an error, and the module goes on", () => {
  const sanitizer = new Sanitizer({ attributeHook: () => sanitizer.clean("<b title=a>") });
  assert.throws(
    () => sanitizer.clean("<b title=a>"),
    (error) => error.code === "bug" || error instanceof RangeError,
  );
  assert.equal(sanitizer.clean("<b>a"), "<b>a</b>");
});

test("after a trap, also one inside a callback, a new instance takes over", () => {
  const script = `${WATCHED}
    const sanitizer = new Sanitizer({ setTags: ["b"], budget: { inputBytes: Infinity } });
    const runOutOfMemory = () => sanitizer.clean("a".repeat(20 << 20));
    const attributeHook = () => { try { runOutOfMemory() } catch { return "fine" } };
    for (const action of [runOutOfMemory, () => clean("<b title=a>", { attributeHook })]) {
      try { action() } catch (error) { console.log(error.name, error.code, error.cause.name) }
      console.log(sanitizer.clean("<i><b>a"), instances.length);
    }`;
  const lines = ["RefusalError bug RuntimeError", "<b>a</b> 2", "RefusalError bug Error", "<b>a</b> 3"];
  assert.equal(runNode(script, "--wasm-max-mem-pages=256"), lines.join("\n"));
});

test("each instance is seeded with random bits of its own, and a grown one is given up", () => {
  const script = `${WATCHED}
    const names = Array.from({ length: 40 }, (_, number) => "<x" + number + ">").join("");
    clean(names + "a".repeat(30 << 20), { budget: { inputBytes: Infinity, outputBytes: Infinity } });
    clean(names);
    clean(names);
    console.log(instances.length, calls.random.length, new Set(calls.random).size);`;
  assert.equal(runNode(script), "2 6 6");
});

test("equal options are compiled once", () => {
  const script = `${WATCHED}
    for (let count = 0; count < 3; count++) {
      clean("", { allowTags: ["main"], urlHook: () => count });
      const transformTags = { a: sanitizeHtml.simpleTransform("b", { id: "x" }), i: () => count };
      sanitizeHtml("", { allowedClasses: { p: [/^a/] }, transformTags });
    }
    console.log(calls.compile.length);`;
  assert.equal(runNode(script), "2");
});

test("policies that are used once take few slots, and many that are used in turn stay compiled", () => {
  const script = `${WATCHED}
    for (let number = 0; number < 1000; number++) clean("<b>", { idPrefix: "p" + number + "-" });
    console.log(instances[0].memory.buffer.byteLength < 8 << 20);
    const sanitizers = Array.from({ length: 200 }, (_, number) => new Sanitizer({ linkRel: "r" + number }));
    const useAll = () => sanitizers.every((each, number) => each.clean("<a>") === '<a rel="r' + number + '"></a>');
    console.log([1, 2, 3, 4, 5].every(useAll));
    calls.compile = [];
    console.log(useAll(), calls.compile.length);`;
  assert.equal(runNode(script), "true\ntrue\ntrue 0");
});

test("no policy needs random bits, which a Worker lacks while it starts", () => {
  const script = `${WATCHED}
    const own = { allowTags: ["x-a"], allowClasses: { p: ["a"] }, allowFrameHosts: ["example.org"] };
    for (const preset of ["default", "article", "broad"]) new Sanitizer({ preset, ...own });
    console.log(calls.compile.length, calls.random.length);`;
  assert.equal(runNode(script), "3 0");
});

test("it needs no global TextEncoder, which Jest hides under jsdom", () => {
  const script = `delete globalThis.TextEncoder, delete globalThis.TextDecoder;
    ${WATCHED}
    console.log(clean("<b>é", { linkRel: "a" }), sanitizeHtml("<b>é"), cleanMessage("Subject: é\\n\\na").headers.subject);`;
  assert.equal(runNode(script), "<b>é</b> <b>é</b> é");
});

test("memory is flat over a million calls", () => {
  const script = `${WATCHED}
    const hooked = new Sanitizer({ urlHook: ({ url }) => { if (url === "x") throw 1; return url + "b" } });
    const articles = new Sanitizer({ preset: "article" });
    const rare = [
      () => hooked.clean("<img src=a>"),
      () => hooked.clean("<img src=x>"),
      (count) => clean("<a>", { linkRel: "r" + count }),
      () => clean("ab", { budget: { inputBytes: 1 } }),
      () => clean("", { allowTags: ["script"] }),
      () => articles.describe("<p>é<img src=a>", { base: "https://example.org/" }),
      (count) => sanitizeHtml("<b>a</b>", { textFilter: (text) => text, nestingLimit: count % 41 }),
      () => cleanMessage("Content-Type: image/gif\\nContent-Disposition: attachment\\n\\nGIF89a"),
    ];
    function measureAfter(start, end) {
      for (let count = start; count < end; count++) {
        if (count % 200 !== 0) clean("<p title=" + count + ">é");
        else try { rare[(count / 200) % rare.length](count) } catch {}
      }
      gc();
      return [instances.reduce((sum, { memory }) => sum + memory.buffer.byteLength, 0), process.memoryUsage().heapUsed];
    }
    // The slots fill with policies of several sizes, and the gaps between those take many rounds to settle.
    for (let count = 0; count < 32_000; count++) try { rare[count % rare.length](2_000_000 + count * 200) } catch {}
    console.log(JSON.stringify([measureAfter(0, 100_000), measureAfter(100_000, 1_100_000), instances.length]));`;
  const [before, after, instances] = JSON.parse(runNode(script, "--expose-gc"));
  assert.equal(instances, 3);
  assert.ok(after[0] - before[0] <= 128 << 10, `WebAssembly's memory went from ${before[0]} to ${after[0]} bytes`);
  assert.ok(after[1] - before[1] <= 1 << 20, `the heap went from ${before[1]} to ${after[1]} bytes`);
});
