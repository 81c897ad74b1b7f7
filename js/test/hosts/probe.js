// Uses each entry point, on every host. A sanitizer is made while the script loads, as users do.
import { RefusalError, Sanitizer } from "fumehood";
import { cleanMessage } from "fumehood/mail";
import sanitizeHtml from "fumehood/sanitize-html";

const articles = new Sanitizer({ preset: "article", urlHook: ({ url }) => `${url}?seen` });

export function probe() {
  const results = [
    articles.clean("<p onclick=a>é😀\uD800<img data-src=//bücher.example/a>"),
    cleanMessage(Uint8Array.from("Content-Type: text/plain; charset=koi8-r\n\n\xC4\xC1", (byte) => byte.charCodeAt(0)))
      .text,
    sanitizeHtml("<b>a</b><i>b</i>", { allowedTags: ["b"] }),
  ];
  try {
    cleanMessage("");
  } catch (error) {
    results.push(error instanceof RefusalError);
  }
  return results.join(" ");
}
