// A policy's hooks. Whatever one returns goes through the policy again.
import { hasTag, isString, shape, wrong } from "./checks.js";
import type { Context } from "./context.js";
import type { Callbacks } from "./engine.js";

/** A URL that is about to be written: resolved, in its normal form, and of an allowed scheme. */
export interface FoundUrl {
  url: string;
  /** Without its colon. A relative URL has none. */
  scheme: string | undefined;
  /** As a browser would look it up. A relative URL has none, nor has one such as `mailto:`. */
  host: string | undefined;
  role: "link" | "image" | "media" | "frame";
  /** Whether its author wrote it as `//host/path`. */
  isSchemeRelative: boolean;
}

/** An allowed attribute of an allowed element. */
export interface FoundAttribute {
  tag: string;
  name: string;
  value: string;
}

/** An address in text that is about to become a link. */
export interface FoundLink {
  url: string;
  text: string;
}

/** Nothing or `true` keeps what was found, `null` or `false` drops it, and a `T` takes its place. */
// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- A hook that only watches has no `return`.
export type Verdict<T> = T | boolean | null | undefined | void;

/** A hook may be asked about one thing twice, so its verdict should depend only on its arguments. */
export interface Hooks {
  urlHook?: ((found: FoundUrl, context: Context) => Verdict<string>) | undefined;
  attributeHook?: ((found: FoundAttribute, context: Context) => Verdict<string>) | undefined;
  /** A link that is dropped stays text. */
  linkHook?: ((found: FoundLink, context: Context) => Verdict<Partial<FoundLink>>) | undefined;
}

const isLink = shape({ url: isString, text: isString });

export function askHooks(hooks: Hooks, context: Context): Callbacks {
  return (name, [first = "", second = "", third = "", role, isSchemeRelative]) => {
    let verdict;
    if (name === "urlHook") {
      const found = { url: first, scheme: second || undefined, host: third || undefined };
      verdict = hooks.urlHook?.(
        { ...found, role: role as FoundUrl["role"], isSchemeRelative: !!isSchemeRelative },
        context,
      );
    } else if (name === "attributeHook") {
      verdict = hooks.attributeHook?.({ tag: first, name: second, value: third }, context);
    } else {
      verdict = hooks.linkHook?.({ url: first, text: second }, context);
    }
    if (verdict === undefined || verdict === true) return [];
    if (verdict === null || verdict === false) return undefined;
    const what = `the result of ${name}`;
    if (name !== "linkHook" && typeof verdict === "string") return [verdict];
    if (name !== "linkHook" || !hasTag(verdict, "Object")) {
      throw wrong(verdict, what, `${name === "linkHook" ? "an object" : "a string"}, true, false, null or undefined`);
    }
    isLink(verdict, what);
    const { url, text } = verdict as Partial<FoundLink>;
    return [url ?? first, text ?? second];
  };
}
