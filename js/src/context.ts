// The options of one call.
import {
  type Check,
  hasTag,
  is,
  isBoolean,
  isObject,
  isPlainObject,
  isString,
  oneOf,
  recordOf,
  shape,
} from "./checks.js";

/** What differs from one body to the next. It applies under every policy. */
export interface Context<Trusted extends boolean = boolean> {
  /** The body's own `http` or `https` address, against which relative URLs are resolved. */
  base?: string | { readonly href: string } | null | undefined;
  /** Starts every id, so that the footnotes of two bodies on a page stay apart. */
  idPrefix?: string | undefined;
  /** Lets a mail's remote content load. */
  remoteContent?: boolean | undefined;
  /** Lets a mail use its rules for a dark scheme. */
  darkScheme?: boolean | undefined;
  /** Decides what counts as a quote. The default is `reply`. */
  mailKind?: "reply" | "new" | "forward" | undefined;
  /** By content id, the URL that its `cid:` leads to. */
  attachments?: Readonly<Record<string, string>> | undefined;
  /** By an image's URL, the content id of the attachment that it shows. */
  attachmentLocations?: Readonly<Record<string, string>> | undefined;
  /** Hides a mail's quotes above a control with this label, which shows them with no script. */
  foldQuotes?: string | undefined;
  /** Gives markup as a `TrustedHTML`, from the policy `fumehood`, where the browser has Trusted Types. */
  trustedHtml?: Trusted | undefined;
  /** Anything that your hooks need. */
  values?: Readonly<Record<string, unknown>> | undefined;
}

export const CONTEXT_CHECKS: Record<keyof Context, Check> = {
  base: is("a string or a URL", (base) => typeof base === "string" || hasTag(base, "URL")),
  idPrefix: isString,
  remoteContent: isBoolean,
  darkScheme: isBoolean,
  mailKind: oneOf("reply", "new", "forward"),
  attachments: recordOf(isString),
  attachmentLocations: recordOf(isString),
  foldQuotes: isString,
  trustedHtml: isBoolean,
  values: isObject,
};

export const isContext = shape(CONTEXT_CHECKS);

/** Parts `options` into a policy, and the context whose keys `checks` has. */
export function splitOptions(options: object, checks: Record<string, Check>): [object, object] {
  isPlainObject(options, "options");
  const entries = Object.entries(options);
  // Both have this key, and only a policy can turn it off.
  const isOfContext = ([key, value]: [string, unknown]) =>
    Object.hasOwn(checks, key) && !(key === "idPrefix" && value === false);
  const context = Object.fromEntries(entries.filter(isOfContext));
  shape(checks)(context, "options");
  return [Object.fromEntries(entries.filter((entry) => !isOfContext(entry))), context];
}

/** As the module reads it: for each option its name, a key if it is an object, and a value. */
export function contextTexts(context: Context): string[] {
  const texts = [];
  for (const [name, value] of Object.entries(context as Record<string, string | boolean | object | null | undefined>)) {
    if (value === undefined || value === null || name === "values") continue;
    if (!hasTag(value, "Object")) texts.push(name, "", (value as string | boolean | URL).toString());
    else for (const [key, item] of Object.entries(value as Record<string, string>)) texts.push(name, key, item);
  }
  return texts;
}
