import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { RefusalError, Sanitizer, clean, domPurifyPolicy, policyFromToml } from "fumehood";
import { assertRejects, packageFolder, runNode } from "./support.js";

test("a policy's options are those of a policy file", () => {
  const options = { preset: "empty", allowTags: ["a", "b"], allowAttributes: { a: ["href"] }, linkRel: "ugc" };
  assert.equal(clean("<h1><a href=/x name=n><b>Hi", options), '<a href="/x" rel="ugc"><b>Hi</b></a>');
});

test("the types name every key, preset and option that the module has", () => {
  const types = readFileSync(`${packageFolder}/dist/node/policy.d.ts`, "utf8");
  for (const unknown of [{ x: 1 }, { preset: "x" }, { enable: ["x"] }]) {
    assert.throws(
      () => new Sanitizer(unknown),
      ({ message }) => {
        for (const name of message.split("expected one of ")[1].split(", ")) {
          assert.match(types, new RegExp(`^ +${name}:|"${name}"`, "m"), name);
        }
        return true;
      },
    );
  }
});

test("a sanitizer does not follow later changes to its options", () => {
  const options = { setTags: ["b"] };
  const sanitizer = new Sanitizer(options);
  options.setTags.push("i");
  assert.equal(sanitizer.clean("<b><i>x"), "<b>x</b>");
  assert.equal(clean("<b><i>x", options), "<b><i>x</i></b>");
});

test("a policy file in TOML is read, and its mistakes are named", () => {
  const policy = policyFromToml(
    '\uFEFFpreset = "empty"\nallow_tags = ["code"]\n[allow_class_prefixes]\ncode = ["language-"]',
  );
  assert.equal(clean("<p><code class='language-js x'>1", policy), '<code class="language-js">1</code>');
  assertRejects(() => policyFromToml('proxy.key = "secret"\nallow_tags = ['), /^line 2: [^\n]*$/);
  assertRejects(() => new Sanitizer(policyFromToml('allow_tags = ["script"]')), /^`allowTags`: the tag `script`/);
  assert.equal(clean("<h1><b>a", { ...policyFromToml('remove_tags = ["h1"]'), removeTags: ["b"] }), "<h1>a</h1>");
});

test("options that inherit a hook or a setting are refused", () => {
  class Own {
    urlHook() {
      return false;
    }
  }
  for (const options of [new Own(), Object.create({ setTags: [] })]) {
    assertRejects(() => clean("", options), /^options must be a plain object/);
    assertRejects(() => new Sanitizer(options), /^options must be a plain object/);
    assertRejects(() => new Sanitizer().clean("", options), /^context must be a plain object/);
  }
  assert.equal(clean("<b>a", Object.assign(Object.create(null), { setTags: [] })), "a");
});

test("the context applies to one call", () => {
  const articles = new Sanitizer({ preset: "article" });
  const context = { base: new URL("https://example.org/a/"), idPrefix: "e7-" };
  assert.equal(
    articles.clean("<p id=x><img src=b.png>", context),
    '<p id="e7-x"><img src="https://example.org/a/b.png"></p>',
  );
  assert.equal(articles.clean("<p id=x>a", { base: null }), '<p id="user-content-x">a</p>');
  assert.equal(clean("<p id=x>a", { preset: "broad", idPrefix: "e8-" }), '<p id="e8-x">a</p>');
  assert.equal(clean("<p id=x>a", { preset: "broad", idPrefix: false }), '<p id="x">a</p>');
});

test("escape mode shows a tag as it was typed", () => {
  assert.equal(clean("<b>Vec<String></b>", { enable: ["EscapeTags"] }), "<b>Vec&lt;String&gt;</b>");
});

test("addresses become links, as the link hook says", () => {
  const linkHook = ({ url }) => (url.endsWith("/1") ? { text: "<one>" } : url.endsWith("/2") ? null : undefined);
  const html = clean("https://a.example/1 https://a.example/2 https://a.example/3", {
    enable: ["LinkBareUrls"],
    linkRel: false,
    linkHook,
  });
  assert.equal(
    html,
    '<a href="https://a.example/1">&lt;one&gt;</a> https://a.example/2 <a href="https://a.example/3">https://a.example/3</a>',
  );
});

test("the proxy signs as Camo does", () => {
  const url = "https://example.net/a";
  const signed = `/camo/${createHmac("sha1", "k").update(url).digest("hex")}/${Buffer.from(url).toString("hex")}`;
  assert.equal(clean(`<img src=${url}>`, { proxy: { url: "/camo/", key: "k" } }), `<img src="${signed}">`);
});

test("the URL hook keeps, drops and replaces, and sees the context", () => {
  const seen = [];
  const urlHook = (found, { values }) => (seen.push(found), values[found.host ?? "own"]);
  const values = { "a.example": undefined, "b.example": false, own: "/moved" };
  const html = clean("<img src=//a.example/><img src=https://b.example/><q cite=x>", { urlHook, values });
  assert.equal(html, '<img src="//a.example/"><img><q cite="/moved"></q>');
  assert.deepEqual(seen[0], {
    url: "https://a.example/",
    scheme: "https",
    host: "a.example",
    role: "image",
    isSchemeRelative: true,
  });
  assert.deepEqual(seen.at(-1), {
    url: "x",
    scheme: undefined,
    host: undefined,
    role: "link",
    isSchemeRelative: false,
  });
});

test("what a hook returns goes through the policy", () => {
  const script = () => "javascript:alert(1)";
  assert.equal(clean("<img src=a>", { urlHook: script }), "<img>");
  assert.equal(clean("<img src=a>", { attributeHook: script }), "<img>");
  assert.equal(
    clean("<b title=a>", { attributeHook: ({ tag, name, value }) => `"><${tag + name + value}` }),
    '<b title="&quot;&gt;&lt;btitlea"></b>',
  );
  assert.equal(
    clean("www.example.org", { enable: ["LinkBareUrls"], linkHook: () => ({ url: script() }) }),
    "www.example.org",
  );
  assertRejects(
    () => clean("<img src=a>", { urlHook: async () => "b" }),
    /result of urlHook must be a string.*Promise/,
  );
});

test("text, excerpts and descriptions come from the cleaned body", () => {
  const sanitizer = new Sanitizer();
  const body = "<h1>Rye</h1><p>Flour &amp; <b>water too</b><script>x</script><img src=/a.jpg alt=Loaf width=600>";
  const text = "Rye\n\nFlour & water too";
  assert.equal(sanitizer.text(body), text);
  assert.deepEqual(sanitizer.excerpt(body, 19), {
    html: "<h1>Rye</h1><p>Flour &amp; <b>water</b></p>",
    text: "Rye\n\nFlour & water",
    isCut: true,
  });
  for (const many of [2 ** 32, Infinity]) assert.equal(sanitizer.excerpt(body, many).isCut, false);
  assert.deepEqual(sanitizer.describe(body), {
    html: sanitizer.clean(body),
    text,
    newText: text,
    snippet: "Rye Flour & water too",
    leadImage: { url: "/a.jpg", alt: "Loaf", width: 600, height: undefined },
    hasQuote: false,
    blockedResources: 0,
    isSimplified: false,
  });
  assert.equal(sanitizer.describe("<img height=900000000>").isSimplified, true);
});

test("a refusal names its limit", () => {
  for (const [limit, code, body] of [
    ["inputBytes", "too_large", "€€€€"],
    ["outputBytes", "too_slow", "&&&"],
    ["treeBytes", "too_slow", "<b><p></b>"],
    ["hostSteps", "too_slow", "<a href=https://bücher.example>"],
    ["work", "too_slow", "<p>".repeat(1000)],
  ]) {
    assert.throws(() => clean(body, { budget: { [limit]: 10 } }), {
      name: "RefusalError",
      code,
      limit,
      message: /limit of 10 /,
    });
  }
});

test("the limit on input counts bytes of UTF-8, and can be lifted", () => {
  assert.equal(clean("a😀", { budget: { inputBytes: 5 } }), "a😀");
  for (const body of ["ab😀", "abcde😀", "abcdef"])
    assert.throws(() => clean(body, { budget: { inputBytes: 5 } }), RefusalError);
  const long = "a".repeat(3 << 20);
  assert.throws(() => clean(long), { limit: "inputBytes" });
  assert.equal(clean(long, { budget: { inputBytes: Infinity } }), long);
});

test("every kind of character survives at every place, also where a long body is copied in pieces", () => {
  const kinds = ["a", "\x7F", "\x80", "\xFF", "\u0100", "\u07FF", "\u0800", "\u8000", "\uD7FF", "\uE000", "\uFFFF"];
  kinds.push("\u{10000}", "\u{10FFFF}", "\uD800", "\uDBFF", "\uDC00", "\uDFFF");
  const starts = [0, 8160].flatMap((first) => Array.from({ length: 35 }, (_, more) => "x".repeat(first + more)));
  for (const pair of kinds.flatMap((first) => kinds.map((second) => first + second))) {
    for (const text of starts.flatMap((start) => [start + pair, start + pair + "y".repeat(17)])) {
      assert.equal(clean(text), text.toWellFormed());
    }
  }
  for (const text of ["é", "語", "a😀", "語\uD800"].map((kind) => kind.repeat(20_000)))
    assert.equal(clean(text), text.toWellFormed());
});

test("lone surrogates become U+FFFD, and all other text survives", () => {
  assert.equal(clean("a\uD800b\uDC00<b title='\uD83D'>😀"), 'a\uFFFDb\uFFFD<b title="\uFFFD">😀</b>');
  assert.equal(clean("<b>", { forceAttribute: { b: { title: "\uD800" } } }), '<b title="\uFFFD"></b>');
  assert.equal(clean("<b title=a>", { attributeHook: () => "\uD800" }), '<b title="\uFFFD"></b>');
  for (const text of ["", "é", "x".repeat(40) + "é€😀", "日本語".repeat(50)]) assert.equal(clean(text), text);
  assert.equal(clean("<x>\uFEFF" + "é".repeat(20)), "\uFEFF" + "é".repeat(20));
});

test("every UTF-16 unit survives on its way in and out, in Node's build and in that of other hosts", () => {
  const script = `const { clean } = await import("fumehood");
    const texts = Array.from({ length: 0x10000 - 0xa1 }, (_, number) =>
      "x".repeat(1 + (number % 67)) + String.fromCharCode(0xa1 + number) + "y".repeat(40));
    // The module takes 8,192 units at a time.
    for (let before = 8188; before < 8194; before++) texts.push("x".repeat(before) + "😀語\\uD800y");
    console.log(JSON.stringify(texts.filter((text) => clean(text) !== text.toWellFormed()).slice(0, 3)));`;
  for (const flags of [[], ["--conditions=module"]]) assert.equal(runNode(script, ...flags), "[]");
});

test("a mistake in the options is named in the caller's words", () => {
  for (const [options, message] of [
    [{ allowedTags: [] }, /^unknown key `allowedTags`; expected one of .*allowTags/],
    [{ allowTags: ["script"] }, /^`allowTags`: the tag `script` cannot be allowed: it runs or loads code$/],
    [{ allowTags: "b" }, /^`allowTags`: expected a list/],
    [{ allowTags: new Set(["b"]) }, /`allowTags` cannot be an instance of Set: a list is an array/],
    [{ urlhook() {} }, /`urlhook` is not an option that takes a function/],
    [{ urlHook: "x" }, /options.urlHook must be a function/],
    [{ budget: { cpuTime: 1 } }, /options.budget has the unknown key `cpuTime`/],
    [{ budget: { work: NaN } }, /options.budget.work must be a whole number/],
    [{ base: "/a" }, /^`base`: the base is not an absolute URL/],
    [{ remoteContent: "no" }, /options.remoteContent must be true or false/],
    [{ preset: "mail" }, /`fumehood\/mail`/],
    [{ enable: ["BlockRemoteContent"] }, /`fumehood\/mail`/],
    [null, /options must be an object, not null/],
  ]) {
    assertRejects(() => clean("", options), message);
  }
  assertRejects(() => clean(Buffer.from("a")), /html must be a string/);
  assertRejects(() => clean(undefined), /html must be a string, not undefined/);
  assertRejects(() => new Sanitizer().clean("", { allowTags: [] }), /context has the unknown key `allowTags`/);
  assertRejects(() => new Sanitizer().excerpt("", -1), /maxChars must be a whole number/);
});

test("the policy for DOMPurify's users keeps what its defaults keep", () => {
  const kept =
    '<p class="a" data-x="1" style="color:red"><a href="tel:1" rel="me">a</a><img src="data:image/gif;base64,R0lGODlh"></p>';
  assert.equal(clean(kept, domPurifyPolicy), kept);
  const link = "<a href=/ target=_blank rel=me>";
  assert.equal(clean(link, { ...domPurifyPolicy, removeGlobalAttributes: ["rel"] }), '<a href="/"></a>');
  assert.match(clean(link, { ...domPurifyPolicy, removeAttributes: {} }), /target="_blank"/);
  assert.equal(
    clean("<a href=irc:x target=_blank id=cookie>a</a><form><input></form>", domPurifyPolicy),
    '<a id="user-content-cookie">a</a>',
  );
  assert.match(clean("<svg width=9 height=9><circle r=4 onload=x /></svg>", domPurifyPolicy), /<circle r="4">/);
});

test("where there are no Trusted Types, trusted markup is a string", () => {
  assert.equal(clean("<b>a", { trustedHtml: true }), "<b>a</b>");
});
