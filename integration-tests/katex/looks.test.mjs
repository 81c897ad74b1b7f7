// KaTeX's formulas look the same after cleaning, in Chromium and Firefox. `.ci/katex` runs this.
/* global document, innerWidth, innerHeight */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { PNG } from "pngjs";
import puppeteer from "puppeteer-core";

const require = createRequire(import.meta.url);
const FORMULAS = readFileSync(new URL("formulas.txt", import.meta.url), "utf8").trim().split("\n");
const NEEDS_OWN_LINE = /\\tag|\{(align|equation|CD)\}/;
const VERSIONS = ["katex", "katex-0.16"];
// Of 255. A browser rounds the soft edges of a shape otherwise inside a clip.
const SHADES_MAX = 8;
// What Bootstrap and Tailwind have.
const RESET = "<style>[hidden] { display: none !important }</style>";

const BROWSERS = {
  chromium: {
    executablePath: process.env.FUMEHOOD_CHROMIUM,
    args: [
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
      "--disable-gpu",
      "--disable-lcd-text",
      "--host-resolver-rules=MAP * ~NOTFOUND",
    ],
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FUMEHOOD_FIREFOX,
    extraPrefsFirefox: { "network.dns.disabled": true },
  },
};

function clean(html) {
  const command = ["clean", "--policy", "article"];
  return execFileSync(process.env.FUMEHOOD, command, { input: html, encoding: "utf8", maxBuffer: 1 << 26 });
}

function article(version, output) {
  const paragraph = (tex, options) => {
    const html = require(version).renderToString(tex, { output, strict: false, ...options });
    return `<p>Let ${html} be.</p>`;
  };
  return [
    ...FORMULAS.filter((tex) => !NEEDS_OWN_LINE.test(tex)).map((tex) => paragraph(tex)),
    ...FORMULAS.map((tex) => paragraph(tex, { displayMode: true })),
    paragraph("x\\tag{1}", { displayMode: true, leqno: true, fleqn: true }),
  ].join("");
}

function sheet(version) {
  return `${RESET}<link rel=stylesheet href="${pathToFileURL(require.resolve(`${version}/dist/katex.css`))}">`;
}

function assertAlike(actual, expected) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height]);
  const at = actual.data.findIndex((shade, index) => Math.abs(shade - expected.data[index]) > SHADES_MAX);
  assert.equal(at, -1, `the pictures differ from row ${Math.floor(at / 4 / actual.width)} on`);
}

for (const [name, settings] of Object.entries(BROWSERS)) {
  describe(name, () => {
    const folder = mkdtempSync(join(tmpdir(), "fumehood-katex-"));
    let browser, page;
    before(async () => {
      browser = await puppeteer.launch(settings);
      page = await browser.newPage();
      await page.setViewport({ width: 800, height: 600 });
    });
    after(async () => {
      await browser.close();
      rmSync(folder, { recursive: true });
    });

    async function picture(html) {
      const file = join(folder, "page.html");
      writeFileSync(file, `<!doctype html><meta charset=utf-8><body style=margin:30px>${html}`);
      await page.goto(pathToFileURL(file).href);
      // In Firefox, `document.fonts.ready` now and then never settles on a page that declares no font.
      await page.evaluate(() => Promise.all([...document.fonts].map((font) => font.load())).then(() => {}));
      return PNG.sync.read(Buffer.from(await page.screenshot({ fullPage: true })));
    }

    for (const version of VERSIONS) {
      for (const output of ["htmlAndMathml", "html"]) {
        test(`${version} as ${output} looks as it did, under the sheet of either version`, async () => {
          const cleaned = clean(article(version, output));
          assert.equal(clean(cleaned), cleaned);
          for (const own of VERSIONS) {
            const expected = await picture(sheet(own) + article(own, output));
            // The two versions lay out some formulas otherwise, so the other's sheet is held only to the height.
            const actual = await picture(sheet(own) + cleaned);
            if (own === version) assertAlike(actual, expected);
            else assert.ok(Math.abs(actual.height - expected.height) < 20, `${actual.height}, ${expected.height}`);
          }
        });
      }
    }

    test("without the sheet, only the MathML shows", async () => {
      const cleaned = clean(article("katex", "htmlAndMathml"));
      const removeLayouts = "<script>document.querySelectorAll('.katex-html').forEach(own => own.remove())</script>";
      assertAlike(await picture(cleaned), await picture(cleaned + removeLayouts));
      const heights = await page.$$eval("math", (all) => all.map((own) => own.getBoundingClientRect().height));
      assert.equal(heights.filter((height) => height > 0).length, cleaned.split("<p>").length - 1);
    });

    test("a forged formula takes no click further than an em from its box", async () => {
      const veil = "class=rule style='border-top-width:150em;border-right-width:150em;position:relative;top:-70em;left:-70em'";
      const spans = `<span class=rlap><span class=inner><span ${veil}></span></span></span><span class=fix>x</span>`;
      const layout = `<span class=katex-html><span class=base>${spans}</span><span class=tag>${spans}</span></span>`;
      const cleaned = clean(`<span class=katex-display><span class=katex>${layout}</span></span>`);
      assert.match(cleaned, /150em.*150em.*150em/);
      const pagesOwnRule = "<style>.fix { position: fixed; inset: 0; z-index: 9; background: red }</style>";
      await picture(`${sheet("katex")}${pagesOwnRule}<div style=margin:200px>${cleaned}</div>`);
      const strays = await page.evaluate(() => {
        const box = document.querySelector(".katex").getBoundingClientRect();
        const points = [];
        for (let x = 0; x < innerWidth; x += 10) for (let y = 0; y < innerHeight; y += 10) points.push([x, y]);
        const isFar = ([x, y]) => Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom) > 21;
        return points.filter(isFar).filter(([x, y]) => document.elementFromPoint(x, y)?.closest(".katex"));
      });
      assert.deepEqual(strays, []);
    });
  });
}
