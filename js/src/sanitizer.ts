import { clamp, isCount, isString } from "./checks.js";
import type glue from "../build/main/glue.js";
import { type Context, contextTexts, isContext } from "./context.js";
import type { Engine } from "./engine.js";
import { askHooks } from "./hooks.js";
import { type Policy, type PreparedPolicy, preparePolicy } from "./policy.js";
import { type Markup, asMarkup } from "./trusted.js";

/** The start of a body. */
export interface Excerpt<Trusted extends boolean = false> {
  /** With every element closed. */
  html: Markup<Trusted>;
  text: string;
  /** Whether text was left off. No ellipsis is added. */
  isCut: boolean;
}

export interface LeadImage {
  url: string;
  alt: string;
  width: number | undefined;
  height: number | undefined;
}

/** A body, with all that is read from it. Only `html` is markup: a page has to escape the rest. */
export interface Description<Trusted extends boolean = false> {
  html: Markup<Trusted>;
  text: string;
  /** The text without a mail's quotes and signature. */
  newText: string;
  /** Up to 200 characters, for an inbox. */
  snippet: string;
  /** The first image or poster that is no emoji, icon, avatar or counter. */
  leadImage: LeadImage | undefined;
  hasQuote: boolean;
  /** How many URLs went because they would have loaded remote content. */
  blockedResources: number;
  /** Whether a style, attribute or tag went for what it would have cost a browser. */
  isSimplified: boolean;
}

type Api = ReturnType<typeof glue>;

/**
 * Cleans bodies under one policy. Each method takes the raw body, and throws a `RefusalError` if that passes a
 * limit of the budget.
 */
export abstract class BodySanitizer {
  readonly #engine: Engine<Api>;
  readonly #policy: PreparedPolicy;

  /** @internal */
  protected constructor(engine: Engine<Api>, policy: Policy) {
    this.#engine = engine;
    this.#policy = preparePolicy(policy);
    engine.check(this.#policy.recipe);
  }

  clean<Trusted extends boolean = false>(html: string, context?: Context<Trusted>): Markup<Trusted> {
    const sanitized = this.#run(html, context, (api, slot, call) => api.clean(slot, html, call));
    return asMarkup(sanitized, context?.trustedHtml);
  }

  /** The plain text of the cleaned body. It may hold `<`, so a page has to escape it. */
  text(html: string, context?: Context): string {
    return this.#run(html, context, (api, slot, call) => api.text(slot, html, call));
  }

  /** The start of the cleaned body, with at most `maxChars` code points of text. It ends at a word. */
  excerpt<Trusted extends boolean = false>(
    html: string,
    maxChars: number,
    context?: Context<Trusted>,
  ): Excerpt<Trusted> {
    isCount(maxChars, "maxChars");
    const [start, text, isCut] = this.#run(html, context, (api, slot, call) =>
      api.excerpt(slot, html, call, clamp(maxChars)),
    );
    return { html: asMarkup(start, context?.trustedHtml), text, isCut };
  }

  /** The cleaned body with its text, its lead image and what a mail reader needs, from one clean. */
  describe<Trusted extends boolean = false>(html: string, context?: Context<Trusted>): Description<Trusted> {
    const fields = this.#run(html, context, (api, slot, call) => api.describe(slot, html, call));
    const [sanitized, text, newText, snippet, hasQuote, blockedResources, isSimplified, url, alt = "", width, height] =
      fields;
    const leadImage = url === undefined ? undefined : { url, alt, width, height };
    return {
      html: asMarkup(sanitized, context?.trustedHtml),
      text,
      newText,
      snippet,
      leadImage,
      hasQuote,
      blockedResources,
      isSimplified,
    };
  }

  #run<T>(html: string, context: Context | undefined, action: (api: Api, slot: number, call: string[]) => T): T {
    isString(html, "html");
    if (context !== undefined) isContext(context, "context");
    const [{ recipe, hooks }, call] = [this.#policy, context ? contextTexts(context) : []];
    return this.#engine.run(recipe, hooks && askHooks(hooks, context ?? {}), (api, slot) => action(api, slot, call));
  }
}
