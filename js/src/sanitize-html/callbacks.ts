// Carries the module's questions to the caller's functions. The other side is `js/wasm/src/sanitize_html`.
import { isObject, isString } from "../checks.js";
import type { Callbacks } from "../engine.js";
import type { Attributes, IOptions, Tag, Transformer } from "./options.js";
import { pairsOf } from "./transforms.js";

/** From names and values in turn. Assigning would lose one that is named `__proto__`, and that is as well. */
function attributesOf(args: string[], start: number): Attributes {
  const attributes: Attributes = {};
  for (let at = start; at < args.length; at += 2) attributes[args[at] as string] = args[at + 1] as string;
  return attributes;
}

function flattenTag(tag: Tag, key: string): string[] {
  isObject(tag, `the result of transformTags.${key}`);
  isString(tag.tagName, `the tagName from transformTags.${key}`);
  // The mark tells an empty text from none.
  const text = tag.text === undefined ? "" : `=${tag.text}`;
  return [tag.tagName.toLowerCase(), text, ...pairsOf(tag.attribs).flat()];
}

export function askOptions(options: IOptions, patterns: RegExp[][]): Callbacks {
  return (name, args) => {
    const [first = "", second = "", third = "", fourth] = args;
    switch (name) {
      case "matches":
        return patterns[Number(first)]?.some((pattern) => second.search(pattern) >= 0) ? [] : undefined;
      case "transformTags":
        return flattenTag((options.transformTags?.[first] as Transformer)(second, attributesOf(args, 2)), first);
      case "textFilter": {
        const text = first.replaceAll("&nbsp;", "\u00A0");
        const filtered: unknown = options.textFilter?.(text, (second || undefined) as string) ?? text;
        return [String(filtered)];
      }
      case "exclusiveFilter": {
        const frame = { tag: first, text: second, tagPosition: Number(fourth), attribs: attributesOf(args, 4) };
        const verdict = options.exclusiveFilter?.({ ...frame, mediaChildren: third.split(" ").filter(Boolean) });
        return verdict ? [verdict === "excludeTag" ? "tag" : "element"] : [];
      }
      case "onOpenTag":
        options.onOpenTag?.(first, attributesOf(args, 1));
        return [];
      default:
        options.onCloseTag?.(first, second === "implied");
        return [];
    }
  };
}
