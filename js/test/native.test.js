// The modules give the native build's bytes. FUMEHOOD_NATIVE_RESULTS is the output of `js-native results`.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { RefusalError, Sanitizer } from "fumehood";
import { MailSanitizer, cleanMessage } from "fumehood/mail";
import sanitizeHtml from "fumehood/sanitize-html";
import { blogOptions, needsCorpus, readLines } from "./support.js";

const rows = readLines(process.env.FUMEHOOD_NATIVE_RESULTS);
const context = { base: "https://example.org/a/b" };

function rowsOf(kind) {
  const found = rows.filter((row) => row.kind === kind);
  assert.ok(found.length > 20);
  return found;
}

function hashOf(action) {
  let result;
  try {
    result = action();
  } catch (error) {
    if (!(error instanceof RefusalError)) throw error;
    result = error.message.replace(` (budget.${error.limit})`, "");
  }
  return createHash("sha256").update(result).digest("hex");
}

function assertSameResults(kind, budget, show) {
  for (const { body, results } of rowsOf(kind)) {
    for (const [preset, expected] of Object.entries(results)) {
      const sanitizer = new (preset === "mail" ? MailSanitizer : Sanitizer)({ preset, budget });
      assert.equal(
        hashOf(() => show(sanitizer, body)),
        expected,
        `${preset} on ${body.slice(0, 200)}`,
      );
    }
  }
}

test("generated and costly bodies give the same markup, text and refusals", () => {
  assertSameResults("generated", { outputBytes: 512 << 10, treeBytes: 4 << 20 }, (sanitizer, body) => {
    const { html, text, snippet, leadImage } = sanitizer.describe(body, context);
    return [html, text, sanitizer.excerpt(body, 100, context).html, snippet, leadImage?.url].join("\n");
  });
});

test("costly messages give the same parts", () => {
  for (const { body, result } of rowsOf("message")) {
    assert.equal(
      hashOf(() => cleanMessage(body).parts.join("")),
      result,
      body.slice(0, 200),
    );
  }
});

test("the corpus gives the same bytes under each preset", needsCorpus, () => {
  assertSameResults("corpus", {}, (sanitizer, body) => sanitizer.clean(body, context));
});

test("those bodies meet no bug in the layer for sanitize-html", () => {
  const settings = [
    blogOptions(sanitizeHtml),
    {
      allowedTags: false,
      allowedAttributes: false,
      exclusiveFilter: ({ text }) => text.length % 3 === 0 && "excludeTag",
    },
    { disallowedTagsMode: "escape", enforceHtmlBoundary: true, textFilter: (text) => `<b>${text}` },
  ];
  for (const { body } of rowsOf("generated")) {
    for (const options of settings) {
      try {
        assert.doesNotMatch(sanitizeHtml(body, options), /<script/);
      } catch (error) {
        assert.equal(error.code, "too_slow", `${error.stack} on ${body.slice(0, 200)}`);
      }
    }
  }
});
