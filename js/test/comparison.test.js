// The layer for sanitize-html gives the original's tree.
import assert from "node:assert/strict";
import { test } from "node:test";
import ours from "fumehood/sanitize-html";
import theirs from "sanitize-html";
import { blogOptions, corpus, needsCorpus, treeOf } from "./support.js";

const CASES = Number(process.env.FUMEHOOD_CASES ?? 2000);

/** Choices from a seed, by a linear congruential generator. */
function choices(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (count) => Math.floor((((state = Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * count);
  const one = (list) => list[below(list.length)];
  const some = (list) => list.filter(() => below(2));
  return { below, one, some };
}

// Tables and lists come whole, and no block stands in an inline element: the mends are documented differences.
const BLOCKS = "address article aside blockquote center details div figure footer section x-block".split(" ");
const PARAGRAPHS = "h2 h3 p".split(" ");
const INLINE = "abbr b cite code del em font i s small span strong sub u x-inline".split(" ");
const VOID = ["br", "img"];
const TAGS = [...BLOCKS, ...PARAGRAPHS, ...INLINE, ...VOID, "a"];
const URLS = [
  "https://a.example/b?c=1&amp;d",
  "http://a.example/",
  "//a.example/",
  "/a",
  "#a",
  "mailto:a@a.example",
  "ftp://a.example/",
  "tel:1",
  "javascript:a",
  " JAVA\tscript:a",
  "",
];
const VALUES = {
  href: URLS,
  src: URLS,
  cite: URLS,
  srcset: ["a.png 1x, https://a.example/b.png 2x", "//a.example/a.png 640w, javascript:a 800w"],
  class: ["a", "a b-1 c2", "d", ""],
  style: ["color:red", "color: #fff; text-align: center", "text-align:left;font-weight:bold;", ""],
  title: ["a &amp; &quot;b&quot; <c>", "é", ""],
  alt: ["a", ""],
  id: ["a"],
  target: ["_blank", "_top"],
  rel: ["me", "nofollow me"],
  "data-a": ["1", ""],
  "data-b": ["2"],
  "aria-label": ["a"],
};
const TEXTS = [
  "a",
  "b c",
  " ",
  "&amp;",
  "&lt;b&gt;",
  "1 < 2",
  "&copy;",
  "é😀",
  "\n",
  "<!-- a -->",
  "<script>a<b</script>",
  "<style>a{}</style>",
  "<textarea>a</textarea>",
];

function bodyOf({ below, one }) {
  const several = (make) => Array.from({ length: below(4) }, make).join("");
  const attribute = (name) => ` ${name}="${one(VALUES[name])}"`;
  const start = (tag) => `<${below(8) ? tag : tag.toUpperCase()}${several(() => attribute(one(Object.keys(VALUES))))}>`;
  const element = (tag, make) => `${start(tag)}${several(make)}</${tag}>`;
  const inline = (depth) =>
    [() => one(TEXTS), () => start(one(VOID)), () => element(one(INLINE), () => inline(depth - 1))][
      below(depth ? 3 : 2)
    ]();
  const phrase = () => (below(3) ? inline(2) : element("a", () => inline(1)));
  const block = (depth) =>
    [phrase, () => element(one(PARAGRAPHS), phrase), () => element(one(BLOCKS), () => block(depth - 1))][
      below(depth ? 3 : 2)
    ]();
  return block(2) + several(() => block(2));
}

function optionsOf({ below, one, some }, { simpleTransform }) {
  const byTag = (make) => Object.fromEntries(some(["*", "a", "img", "p", "span"]).map((tag) => [tag, make(tag)]));
  const schemes = () => some(["http", "https", "ftp", "mailto", "tel"]);
  const withValues = [
    { name: "target", values: ["_blank"] },
    { name: "rel", multiple: true, values: ["me"] },
  ];
  const all = {
    allowedTags: () => [...some(TAGS), "strong", "span"],
    allowedAttributes: () =>
      byTag((tag) => some([...Object.keys(VALUES), "data-*", "aria-*", ...(tag === "*" ? [] : withValues)])),
    allowedClasses: () => byTag(() => some(["a", "b-*", /^c\d$/])),
    allowedStyles: () =>
      byTag(() =>
        Object.fromEntries(
          some([
            ["color", [/^#/]],
            ["text-align", [/^left$/, /^center$/]],
          ]),
        ),
      ),
    allowedSchemes: schemes,
    allowedSchemesByTag: () => Object.fromEntries(some(["a", "img"]).map((tag) => [tag, schemes()])),
    allowProtocolRelative: () => false,
    allowedEmptyAttributes: () => some(["alt", "title"]),
    nonTextTags: () => some(["script", "style", "textarea", "aside", "font"]),
    disallowedTagsMode: () => one(["discard", "completelyDiscard", "escape", "recursiveEscape"]),
    preserveEscapedAttributes: () => true,
    nestingLimit: () => 1 + below(4),
    transformTags: () =>
      Object.fromEntries(
        some([
          ["b", "strong"],
          ["a", simpleTransform("a", { rel: "nofollow", target: "_blank" }, below(2) === 0)],
          ["font", (_, attribs) => ({ tagName: "span", attribs: { ...attribs, title: attribs.id ?? "none" } })],
          ["*", (tagName, attribs) => ({ tagName, attribs: { ...attribs, "data-b": tagName } })],
        ]),
      ),
    exclusiveFilter: () =>
      one([
        ({ tag, text }) => tag === "span" && !text.trim(),
        ({ tag, attribs }) => tag === "a" && !attribs.href && "excludeTag",
      ]),
    textFilter: () => (text, tag) => (tag === "b" ? text : text.replaceAll("é", "e")),
  };
  const options = Object.fromEntries(Object.entries(all).flatMap(([name, make]) => (below(3) ? [] : [[name, make()]])));
  // Once the original has removed a renamed tag, it gives a later element that name's end tag. And under
  // `completelyDiscard` it loses the text of one that it keeps.
  if (options.nestingLimit || options.disallowedTagsMode === "completelyDiscard") {
    delete options.transformTags?.b;
    delete options.transformTags?.font;
  }
  return options;
}

test("on generated bodies under generated options", () => {
  for (let seed = 0; seed < CASES; seed++) {
    const body = bodyOf(choices(-seed));
    const [actual, expected] = [ours, theirs].map((sanitize) => sanitize(body, optionsOf(choices(seed), sanitize)));
    if (treeOf(actual) !== treeOf(expected))
      assert.deepEqual({ seed, body, options: optionsOf(choices(seed), ours), html: actual }, { html: expected });
  }
});

test("a callback that sees every tag turns the short way off, and changes nothing", () => {
  const odd = ["<svg>", "</svg>", "<html>", "</html>", "<b/>", "</p>", "</br>", "<li>", "<td>", "<xmp>", "<p>"];
  for (let seed = 0; seed < CASES / 4; seed++) {
    const { one, below } = choices(seed + CASES);
    const body = bodyOf(choices(-seed)).replace(/(?=<)/g, () => (below(6) ? "" : one(odd)));
    const options = { ...optionsOf(choices(seed), ours), enforceHtmlBoundary: seed % 3 === 0 };
    assert.equal(ours(body, options), ours(body, { ...options, onOpenTag() {} }), `seed ${seed}`);
  }
});

const withoutFrames = (sanitize) => {
  const options = blogOptions(sanitize);
  return { ...options, allowedTags: options.allowedTags.filter((tag) => tag !== "iframe") };
};
/** Our frames always have a sandbox, and a frame that has lost its source is left out. */
const withoutFrameDifferences = (html) => html.replace(/ sandbox="[^"]*"|<iframe(?![^>]* src=).*?<\/iframe>/gs, "");

for (const [name, optionsFor, setAside = (html) => html] of [
  ["the defaults", () => ({})],
  ["a blog's settings", withoutFrames],
  [
    "those with embedded players, apart from the documented differences in frames",
    blogOptions,
    withoutFrameDifferences,
  ],
]) {
  test(`on 95% of the corpus under ${name}`, needsCorpus, (context) => {
    const bodies = ["feeds", "pages", "mail"].flatMap(corpus);
    const results = bodies.map((body) =>
      [ours, theirs].map((sanitize) => setAside(sanitize(body, optionsFor(sanitize)))),
    );
    const same = results.filter(([actual, expected]) => treeOf(actual) === treeOf(expected));
    context.diagnostic(`${same.length} of ${bodies.length}`);
    assert.ok(same.length >= 0.95 * bodies.length);
  });
}
