// sanitize-html's API, on a policy that cannot be set to allow script. It has a WebAssembly module of its own.
import glue from "../build/sanitize-html/glue.js";
import load from "#wasm/sanitize-html";
import { isString } from "./checks.js";
import { Engine } from "./engine.js";
import { OptionError, RefusalError } from "./errors.js";
import { compileOnce } from "./sanitize-html/cache.js";
import { askOptions } from "./sanitize-html/callbacks.js";
import { DEFAULTS } from "./sanitize-html/defaults.js";
import type * as types from "./sanitize-html/options.js";
import { simpleTransform } from "./sanitize-html/transforms.js";

const engine = /* @__PURE__ */ new Engine(load, glue);

/**
 * Cleans `html` as sanitize-html does. Equal options are compiled once.
 *
 * @throws {OptionError} If an option is unknown or wrong, or allows what cannot be safe.
 * @throws {RefusalError} If the body passes a limit of the budget.
 */
function sanitizeHtml(html: string | number | null | undefined, options?: types.IOptions): string {
  if (html === null || html === undefined) return "";
  const text = typeof html === "number" ? String(html) : html;
  isString(text, "html");
  const all = { ...sanitizeHtml.defaults, ...options };
  const { recipe, patterns } = compileOnce(all);
  const markup = engine.run(recipe, askOptions(all, patterns), (api, slot) => api.clean(slot, text));
  // With no tag allowed, callers use the result as a title or a preview, where the entity would show.
  return all.allowedTags === false || all.allowedTags?.length ? markup : markup.replaceAll("&nbsp;", "\u00A0");
}

sanitizeHtml.defaults = DEFAULTS;
sanitizeHtml.simpleTransform = simpleTransform;
sanitizeHtml.OptionError = OptionError;
sanitizeHtml.RefusalError = RefusalError;

// eslint-disable-next-line @typescript-eslint/no-namespace -- Callers write `sanitizeHtml.IOptions`.
declare namespace sanitizeHtml {
  type AllowedAttribute = types.AllowedAttribute;
  type Attributes = types.Attributes;
  type DisallowedTagsModes = types.DisallowedTagsModes;
  type IDefaults = types.IDefaults;
  type IFrame = types.IFrame;
  type IOptions = types.IOptions;
  type Tag = types.Tag;
  type Transformer = types.Transformer;
}

export default sanitizeHtml;
export { DEFAULTS as defaults, OptionError, RefusalError, simpleTransform };
export type {
  AllowedAttribute,
  Attributes,
  DisallowedTagsModes,
  IDefaults,
  IFrame,
  IOptions,
  Tag,
  Transformer,
} from "./sanitize-html/options.js";
