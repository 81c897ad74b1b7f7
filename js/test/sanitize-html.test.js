import assert from "node:assert/strict";
import { test } from "node:test";
import sanitizeHtml, { defaults, simpleTransform } from "fumehood/sanitize-html";
import original from "sanitize-html";
import { assertRejects, treeOf } from "./support.js";

const GIF = "data:image/gif;base64,R0lGODlh";
const images = { allowedTags: ["a", "img"] };
const frames = { allowedTags: ["iframe"], allowedAttributes: { iframe: ["src"] } };
const styled = { allowedAttributes: { "*": ["style"] } };

/** A name, options, a body and its result. The original gives the same tree. */
const SAME = [
  [
    "the defaults",
    undefined,
    "<h2 id=a>A<img src=a><script>b</script></h2><a href=/c rel=d>e",
    '<h2>A</h2><a href="/c">e</a>',
  ],
  ["no tags", { allowedTags: [], allowedAttributes: {} }, "<p>a &amp; <b>b</b> < c", "a &amp; b &lt; c"],
  ["tags that are undefined", { allowedTags: undefined }, "<p>a", "a"],
  [
    "all tags",
    { allowedTags: false, allowedAttributes: false },
    "<font color=red data-a=b>c",
    '<font color="red" data-a="b">c</font>',
  ],
  [
    "globs of attributes",
    { allowedAttributes: { p: ["data-a*"], "*": ["t*e"] } },
    "<p data-ab=1 data-b=2><b data-ab=3 title=4>",
    '<p data-ab="1"><b title="4"></b></p>',
  ],
  [
    "one of some values",
    { allowedAttributes: { a: [{ name: "target", values: ["_blank"] }] } },
    "<a target=_blank></a><a target=_top>",
    '<a target="_blank"></a><a target=""></a>',
  ],
  [
    "several of some values",
    { allowedAttributes: { a: [{ name: "rel", multiple: true, values: ["me", "tag"] }] } },
    "<a rel='tag x me'>",
    '<a rel="tag me"></a>',
  ],
  ["empty attributes", images, "<a href=''><img alt='' title=''>", '<a><img alt=""></a>'],
  ["any may be empty", { nonBooleanAttributes: [] }, "<a href=''>", '<a href=""></a>'],
  [
    "none may be empty",
    { nonBooleanAttributes: ["*"], allowedAttributes: { ol: ["reversed"] } },
    "<ol reversed>",
    "<ol></ol>",
  ],
  [
    "classes",
    { allowedClasses: { p: ["a", "b-*", /^c\d$/], "*": ["d"] } },
    "<p class='a b-1 c1 c11 d e'><b class=a>",
    '<p class="a b-1 c1 d"><b></b></p>',
  ],
  ["all classes", { allowedClasses: { p: false } }, "<p class='a b'><b class=a>", '<p class="a b"><b></b></p>'],
  [
    "styles",
    { ...styled, allowedStyles: { "*": { color: [/^red$/] }, p: { color: [/^tan$/], width: [/%$/] } } },
    "<p style='color: tan; width:5%; top:0'><b style='color:tan'>",
    '<p style="color:tan;width:5%"><b></b></p>',
  ],
  ["styles with no list", styled, "<p style='color: red'>", '<p style="color:red"></p>'],
  [
    "styles that are not allowed as an attribute",
    { allowedStyles: { "*": { color: [/./] } } },
    "<p style=color:red>",
    "<p></p>",
  ],
  [
    "schemes",
    { allowedSchemes: ["gemini"] },
    "<a href=gemini://a/></a><a href=https://a/></a><a href=' JavaScript:a'>",
    '<a href="gemini://a/"></a><a></a><a></a>',
  ],
  [
    "schemes by tag",
    { ...images, allowedSchemesByTag: { img: ["data"] } },
    `<a href=https://a/><img src=https://a/><img src="${GIF}">`,
    `<a href="https://a/"><img><img src="${GIF}"></a>`,
  ],
  [
    "a tag under two spellings",
    { allowedSchemesByTag: { a: ["https"], A: ["ftp"] } },
    "<a href=ftp://a/></a><a href=https://a/></a>",
    '<a></a><a href="https://a/"></a>',
  ],
  [
    "no URLs without a scheme",
    { allowProtocolRelative: false },
    "<a href=//a/></a><a href='\\\\a'></a><a href=/a>",
    '<a></a><a></a><a href="/a"></a>',
  ],
  [
    "further attributes with URLs",
    { allowedAttributes: { b: ["title"] }, allowedSchemesAppliedToAttributes: ["title"] },
    "<b title=a:b>",
    "<b></b>",
  ],
  ["candidates", images, "<img srcset='a.png 1x, javascript:b 2x, c.png 3x'>", '<img srcset="a.png 1x, c.png 3x">'],
  [
    "content that goes",
    { nonTextTags: ["aside", "noscript"], allowedTags: ["b"] },
    "<aside><b>a</b></aside><noscript>b</noscript><textarea><c></textarea>",
    "&lt;c&gt;",
  ],
  ["fallback content", undefined, "<noscript><b>a</b></noscript><iframe><i>b</i></iframe>", "<b>a</b><i>b</i>"],
  [
    "escape",
    { disallowedTagsMode: "escape" },
    "<x a=b><b>c</b></x> Vec<T> <script>1<2</script>",
    "&lt;x&gt;<b>c</b>&lt;/x&gt; Vec&lt;t&gt; &lt;script&gt;1&lt;2&lt;/script&gt;",
  ],
  [
    "escape with attributes",
    { disallowedTagsMode: "escape", preserveEscapedAttributes: true },
    "<x a=b>c</x>",
    '&lt;x a="b"&gt;c&lt;/x&gt;',
  ],
  ["escape of an unfinished tag", { disallowedTagsMode: "escape" }, "a <b c", "a &lt;b c"],
  [
    "recursive escape",
    { disallowedTagsMode: "recursiveEscape" },
    "<x><b>a</b></x><b>b</b>",
    "&lt;x&gt;&lt;b&gt;a&lt;/b&gt;&lt;/x&gt;<b>b</b>",
  ],
  ["complete discard", { disallowedTagsMode: "completelyDiscard" }, "a<x>b<b>c</b></x>", "<b>c</b>"],
  ["depth", { nestingLimit: 2 }, "<div><div><div>a</div></div></div>", "<div><div>a</div></div>"],
  ["the boundary", { enforceHtmlBoundary: true }, "a<html><body><p>b</p></body></html>c", "<p>b</p>"],
  ["self-closed tags", { parser: { recognizeSelfClosing: true } }, "<b/>a", "<b></b>a"],
  ["a new name", { transformTags: { font: "span", ol: "ul" } }, "<ol><li><font>a", "<ul><li><span>a</span></li></ul>"],
  [
    "a simple transform",
    { transformTags: { a: simpleTransform("a", { target: "_blank", id: "x" }) } },
    "<a href=/ target=_top>",
    '<a href="/" target="_blank"></a>',
  ],
  [
    "one that does not merge",
    { transformTags: { a: simpleTransform("a", { name: "n" }, false) } },
    "<a href=/>",
    '<a name="n"></a>',
  ],
  [
    "one that a function calls",
    { transformTags: { b: (...args) => simpleTransform("a", { name: "n" })(...args) } },
    "<b href=/a>",
    '<a href="/a" name="n"></a>',
  ],
  [
    "a transform for every tag",
    { transformTags: { i: "b", "*": (tagName) => ({ tagName: "a", attribs: { name: tagName } }) } },
    "<i>a",
    '<a name="b">a</a>',
  ],
  [
    "a transform's text",
    { transformTags: { a: (tagName) => ({ tagName, text: "<new>" }) } },
    "<a href=/>old</a><a></a>",
    "<a>&lt;new&gt;</a><a>&lt;new&gt;</a>",
  ],
  [
    "an excluded element",
    { exclusiveFilter: ({ tag, text, mediaChildren }) => tag === "a" && !text && !mediaChildren.length, ...images },
    "<a></a><a><img></a><a><b>&lt;</b></a>",
    "<a><img></a><a>&lt;</a>",
  ],
  [
    "an excluded tag",
    { exclusiveFilter: ({ attribs }) => !attribs.href && "excludeTag" },
    "<a href=javascript:a>b</a><a href=/c>d</a>",
    'b<a href="/c">d</a>',
  ],
  [
    "a text filter",
    { textFilter: (text, tag) => (tag === "b" ? text : text.replace("...", "<i>&hellip;</i>")) },
    "a...<b>b...</b>",
    "a<i>…</i><b>b...</b>",
  ],
];

for (const [name, options, body, expected] of SAME) {
  test(name, () => {
    assert.equal(sanitizeHtml(body, options), expected);
    assert.equal(treeOf(original(body, options)), treeOf(expected));
  });
}

test("callbacks hear what the original's hear", () => {
  const [ours, theirs] = [sanitizeHtml, original].map((sanitize) => {
    const heard = [];
    sanitize("a<P Title='&lt;'>b\u00A0c<x><br></x><p><img src=d></p><table><tr><td>e</table><script>f</script>", {
      allowedTags: [...defaults.allowedTags, "img"],
      onOpenTag: (...args) => heard.push(args),
      onCloseTag: (...args) => heard.push(args),
      textFilter: (...args) => (heard.push(args), args[0]),
      exclusiveFilter: ({ tag, attribs, text, mediaChildren }) => void heard.push([tag, attribs, text, mediaChildren]),
    });
    return heard;
  });
  assert.deepEqual(ours, theirs);
});

test("the defaults are the original's, and changing them counts", () => {
  const sorted = (value) =>
    JSON.parse(
      JSON.stringify(value, (_, item) =>
        Array.isArray(item) ? item.filter((name) => !name.startsWith("on")).sort() : item,
      ),
    );
  assert.deepEqual(sorted(sanitizeHtml.defaults), sorted(original.defaults));
  assert.equal(sanitizeHtml("<img>"), "");
  sanitizeHtml.defaults.allowedTags.push("img");
  assert.equal(sanitizeHtml("<img>"), "<img>");
  sanitizeHtml.defaults.allowedTags.pop();
  assert.equal(sanitizeHtml("<img>"), "");
});

test("options that differ only inside a pattern or a transform are told apart", () => {
  const classes = (pattern) => sanitizeHtml("<p class='a A b'>", { allowedClasses: { p: [pattern] } });
  assert.deepEqual(
    [/a/g, /a/gi, /b/].map(classes),
    ["a", "a A", "b"].map((kept) => `<p class="${kept}"></p>`),
  );
  const named = (name) => sanitizeHtml("<a>", { transformTags: { a: simpleTransform("a", { name }) } });
  assert.deepEqual(["x", "y"].map(named), ['<a name="x"></a>', '<a name="y"></a>']);
});

test("nothing and numbers are taken as the original takes them", () => {
  assert.deepEqual([null, undefined, 7, "<b>a"].map(sanitizeHtml), ["", "", "7", "<b>a</b>"]);
  assertRejects(() => sanitizeHtml({}), /html must be a string/);
});

test("a frame stays, sandboxed, only with a host that the options allow", () => {
  const hosts = ["a.example", "b.example", "x.b.example", "xb.example"];
  const body = hosts.map((host) => `<iframe src=https://${host}/></iframe>`).join("") + "<iframe src=/own></iframe>";
  const kept = (options) =>
    [...sanitizeHtml(body, { ...frames, ...options }).matchAll(/<iframe(?: src="https:..(.*?)\/" sandbox=)?/g)].map(
      (match) => match[1],
    );
  assert.deepEqual(kept({}), hosts);
  assert.deepEqual(kept({ allowedIframeHostnames: [] }), []);
  assert.deepEqual(kept({ allowedIframeHostnames: ["b.example"] }), ["b.example"]);
  assert.deepEqual(
    kept({ allowedIframeHostnames: ["a.example"], allowedIframeDomains: ["b.example"] }),
    hosts.slice(0, 3),
  );
  assert.deepEqual(kept({ allowedTags: ["p"], allowedIframeHostnames: hosts }), []);
});

test("a frame's sandbox is never wider than the options leave it", () => {
  const sandbox = (own, options) =>
    /sandbox="(.*?)"/.exec(sanitizeHtml(`<iframe src=https://a.example/ ${own}>`, { ...frames, ...options }))[1];
  const listed = { name: "sandbox", multiple: true, values: ["allow-forms", "allow-popups"] };
  const typed = 'sandbox="allow-scripts allow-forms allow-popups"';
  assert.equal(sandbox(typed, { allowedAttributes: { iframe: ["src", listed] } }), "allow-popups");
  const transformTags = { iframe: sanitizeHtml.simpleTransform("iframe", { sandbox: "allow-forms" }) };
  for (const allowedAttributes of [false, { iframe: ["src", "sandbox"] }, { "*": ["*"] }]) {
    assert.equal(sandbox("", { transformTags, allowedAttributes }), "");
  }
});

test("stripping tags gives words that stay apart, and no entity for a space", () => {
  assert.equal(
    sanitizeHtml("<b>10&nbsp;€</b> &amp;nbsp;", { allowedTags: [], allowedAttributes: [] }),
    "10\u00A0€ &amp;nbsp;",
  );
  assert.equal(sanitizeHtml("<ul><li>one</li><li>two</li></ul>", { allowedTags: ["li"] }), "one two");
});

test("a part of a figure is refused without `svg`", () => {
  assertRejects(() => sanitizeHtml("", { allowedTags: ["path"] }), /as a whole, with the tag `svg`$/);
});

test("a figure in SVG stays, with the parts that are listed", () => {
  const options = {
    allowedTags: ["svg", "circle", "title"],
    allowedAttributes: { "*": ["viewBox", "width", "height", "r", "xmlns", "xlink:href"] },
  };
  const html = sanitizeHtml(
    "<svg viewBox='0 0 9 9' width=9 height=9><circle r=4 /><rect width=1 height=1 /></svg>a",
    options,
  );
  assert.match(html, /^<svg[^>]*viewBox="0 0 9 9"[^>]*><circle r="4"><\/circle><\/svg>a$/);
});

test("`false` allows only what is safe", () => {
  const body =
    "<script>a</script><style>b</style><form action=c><p onclick=d style='position:fixed;color:red'><a href=javascript:e>f";
  assert.equal(
    sanitizeHtml(body, { allowedTags: false, allowedAttributes: false }),
    '<p style="color:red"><a>f</a></p>',
  );
});

test("what a callback returns goes through the policy", () => {
  assert.equal(sanitizeHtml("a", { textFilter: () => "<script>a</script><b onclick=b>c<img src=d>" }), "<b>c</b>");
  const transformTags = {
    a: () => ({ tagName: "a", attribs: { href: "javascript:a", onclick: "b", "><script>c</script": "" } }),
  };
  assert.equal(
    sanitizeHtml("<a></a>", { allowedAttributes: false, allowedSchemesAppliedToAttributes: [], transformTags }),
    "<a></a>",
  );
  assert.equal(sanitizeHtml("<a>b</a>", { allowedTags: false, transformTags: { a: "script" } }), "");
  assert.equal(
    sanitizeHtml(`<a href="data:text/html,a"><img src="data:image/svg+xml,a">`, {
      ...images,
      allowedSchemes: ["data"],
    }),
    "<a><img></a>",
  );
});

test("a setting that would allow script throws, and says why", () => {
  for (const [options, message] of [
    [
      { allowedTags: ["script"], allowVulnerableTags: true },
      /the tag `script` cannot be allowed: it runs or loads code/,
    ],
    [{ allowedTags: ["style"] }, /the tag `style` cannot be allowed/],
    [{ allowedAttributes: { a: ["onclick"] } }, /the attribute `onclick` cannot be allowed: it runs code/],
    [{ allowedAttributes: { "*": ["on*"] } }, /`on` cannot be allowed/],
    [{ ...frames, allowedAttributes: { iframe: ["srcdoc"] } }, /`srcdoc` cannot be allowed/],
    [{ allowedSchemes: ["javascript"] }, /the URL scheme `javascript` cannot be allowed/],
    [{ allowedSchemesByTag: { a: ["vbscript"] } }, /`vbscript` cannot be allowed/],
    [{ allowedScriptHostnames: ["a.example"] }, /allowedScriptHostnames cannot be set: it allows script/],
    [{ allowIframeRelativeUrls: true }, /allowIframeRelativeUrls cannot be set/],
  ]) {
    assertRejects(() => sanitizeHtml("", options), message);
  }
});

test("a mistake in the options is named", () => {
  assertRejects(() => sanitizeHtml("", { allowedTag: [] }), /unknown key `allowedTag`/);
  assertRejects(
    () => sanitizeHtml("", { allowedAttributes: { a: "href" } }),
    /options.allowedAttributes.a must be an array/,
  );
  assertRejects(
    () => sanitizeHtml("", { allowedStyles: { p: { color: ["red"] } } }),
    /p.color\[0\] must be a regular expression/,
  );
  assertRejects(
    () => sanitizeHtml("", { allowedStyles: {}, parseStyleAttributes: false }),
    /needs parseStyleAttributes/,
  );
  assertRejects(
    () => sanitizeHtml("<a>", { transformTags: { a() {} } }),
    /the result of transformTags.a must be an object/,
  );
});

test("both stages spend the budget", () => {
  assert.throws(() => sanitizeHtml("abc", { budget: { inputBytes: 2 } }), { limit: "inputBytes" });
  assert.throws(() => sanitizeHtml("<x>".repeat(20_000) + "</y>".repeat(20_000)), { limit: "work" });
  assert.throws(() => sanitizeHtml("a<b>".repeat(99), { textFilter: () => `<!--${"a".repeat(1 << 20)}-->` }), {
    limit: "outputBytes",
  });
});
