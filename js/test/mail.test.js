import assert from "node:assert/strict";
import { test } from "node:test";
import { RefusalError } from "fumehood";
import { MailSanitizer, cleanMessage, plainTextToHtml, readAttachment } from "fumehood/mail";
import { assertRejects } from "./support.js";

const MESSAGE = Buffer.from(
  `From: The kitchen <kitchen@example.org>
To: desk@example.org
Subject: =?iso-8859-1?q?Re:_Caf=E9?=
Date: Mon, 2 Mar 2026 09:14:00 +0100
Message-ID: <7@example.org>
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=windows-1251

<p style="color:teal">\xC4\xE0 <img src=cid:logo><img src=https://a.example/x></p><blockquote type=cite>Lunch?</blockquote>
--b
Content-Type: image/gif
Content-ID: <logo>

GIF89a
--b
Content-Type: text/html
Content-Disposition: attachment; filename=menu.html

<script>\xFF
--b--
`,
  "latin1",
);

test("a message gives its headers, parts, text and attachments", () => {
  const { headers, parts, attachments, ...rest } = cleanMessage(MESSAGE);
  assert.equal(headers.subject, "Re: Café");
  assert.deepEqual(headers.from, [{ name: "The kitchen", address: "kitchen@example.org" }]);
  assert.deepEqual([headers.date, headers.messageId], ["2026-03-02T09:14:00+01:00", "7@example.org"]);
  assert.match(parts[0], /^<div class="fumehood-mail".*color:teal.*Да <img src="data:image\/gif;base64,R0lGODlh"/s);
  assert.deepEqual(rest, {
    snippet: "Да",
    text: "Да\n\nLunch?",
    newText: "Да",
    hasQuote: true,
    blockedResources: 1,
    isSimplified: false,
  });
  const menu = attachments.find(({ name }) => name === "menu.html");
  assert.deepEqual(Buffer.from(menu.bytes), Buffer.from("<script>\xFF", "latin1"));
  assert.deepEqual([menu.contentType, menu.httpHeaders["content-type"]], ["text/html", "application/octet-stream"]);
});

test("a message takes a context and a policy together, and stays in its box", () => {
  const options = {
    remoteContent: true,
    attachmentUrls: "/parts/",
    foldQuotes: "<More>",
    proxy: { url: "/camo/", key: "k" },
  };
  const [part] = cleanMessage(new Uint8Array(MESSAGE).buffer, options).parts;
  assert.match(part, /fumehood-mail.*src="\/parts\/1".*src="\/camo\/.*<summary>&lt;More&gt;/s);
  assert.equal(Buffer.from(readAttachment(MESSAGE, 1).bytes).toString(), "GIF89a");
  for (const number of [9, 2 ** 32 + 1]) assert.equal(readAttachment(MESSAGE, number), undefined);
});

test("the charset option is for parts that name none", () => {
  assert.equal(cleanMessage(Buffer.from("Subject: a\n\n\xC4\xE0", "latin1"), { charset: "koi8-r" }).text, "дЮ");
  assert.equal(cleanMessage("Content-Type: text/plain; charset=koi8-r\n\nдЮ").text, "дЮ");
});

test("a part over the budget becomes an attachment", () => {
  const { parts, attachments } = cleanMessage("Content-Type: text/html\n\n<p>Hello there", {
    budget: { inputBytes: 4 },
  });
  assert.deepEqual(parts, []);
  assert.match(attachments[0].refusal, /more text than the limit/);
});

test("what is no message, or too large a one, is refused with the main module's class of error", () => {
  assert.throws(() => cleanMessage("<p>Hello"), RefusalError);
  assert.throws(() => cleanMessage(""), { code: "not_a_message" });
  assert.throws(() => cleanMessage(new Uint8Array(65 << 20)), { code: "too_large", limit: "messageBytes" });
  assertRejects(() => cleanMessage([1]), /the message must be a Uint8Array/);
  assertRejects(() => cleanMessage(MESSAGE, { attachmentUrls: "javascript:" }), /^`attachmentUrls`: /);
});

test("one body is cleaned with its context", () => {
  const mails = new MailSanitizer();
  const body =
    "<style>@media (prefers-color-scheme:dark){p{color:tan}}</style><p>Yes<img src=cid:a><img src=b.png></p><blockquote type=cite>No";
  assert.equal(mails.describe(body).hasQuote, true);
  assert.doesNotMatch(mails.clean(body), /color:tan/);
  const context = {
    attachments: { a: "/1", b: "/2" },
    attachmentLocations: { "b.png": "b" },
    darkScheme: true,
    mailKind: "forward",
  };
  const { html, hasQuote } = mails.describe(body, context);
  assert.match(html, /color:tan.*src="\/1".*src="\/2"/s);
  assert.equal(hasQuote, false);
});

test("plain text becomes input for the sanitizer", () => {
  assert.match(plainTextToHtml("a <b> \nc"), /a &lt;b&gt; <br>c/);
  assert.match(plainTextToHtml("a \nc", { flowed: true }), />a c/);
  assert.match(plainTextToHtml("a \nc", { flowed: true, deleteSpace: true }), />ac/);
});
