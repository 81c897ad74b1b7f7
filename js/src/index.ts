import glue from "../build/main/glue.js";
import load from "#wasm/main";
import { CONTEXT_CHECKS, type Context, splitOptions } from "./context.js";
import { Engine } from "./engine.js";
import type { Policy } from "./policy.js";
import { BodySanitizer } from "./sanitizer.js";
import type { Markup } from "./trusted.js";

export type { Budget } from "./budget.js";
export type { Context } from "./context.js";
export { domPurifyPolicy } from "./dompurify.js";
export { OptionError, type RefusalCode, RefusalError } from "./errors.js";
export type { FoundAttribute, FoundLink, FoundUrl, Hooks, Verdict } from "./hooks.js";
export type { Policy, PolicyOption } from "./policy.js";
export type { Description, Excerpt, LeadImage } from "./sanitizer.js";
export { policyFromToml } from "./toml.js";
export type { Markup, TrustedHTML } from "./trusted.js";

const engine = /* @__PURE__ */ new Engine(load, glue);

/** Cleans bodies under one policy, and gives their text and excerpts. */
export class Sanitizer extends BodySanitizer {
  /** @throws {OptionError} If an option is unknown, wrong or unsafe. */
  constructor(policy: Policy = {}) {
    super(engine, policy);
  }
}

let byDefault: Sanitizer | undefined;

/**
 * Cleans a stranger's HTML. Equal policies are compiled once, so `options` may be a new object each time.
 *
 * @throws {RefusalError} If the body passes a limit of the budget.
 * @throws {OptionError} If an option is unknown, wrong or unsafe.
 */
export function clean<Trusted extends boolean = false>(
  html: string,
  options?: Policy & Omit<Context<Trusted>, "idPrefix">,
): Markup<Trusted> {
  if (options === undefined) return (byDefault ??= new Sanitizer()).clean<Trusted>(html);
  const [policy, context] = splitOptions(options, CONTEXT_CHECKS);
  return new Sanitizer(policy).clean<Trusted>(html, context);
}
