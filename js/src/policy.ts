// A policy's options. All but the hooks and the budget are the keys of a policy file, which the module checks.
import { type Budget, isBudget, limitsOf } from "./budget.js";
import { isFunction, isPlainObject, shape, toJson } from "./checks.js";
import { type Recipe, recipe } from "./engine.js";
import type { Hooks } from "./hooks.js";

/** Something that any policy can do or not. The presets are made of these. */
export type PolicyOption =
  | "BlockRemoteContent"
  | "CodeLanguages"
  | "DropRelativeUrls"
  | "EscapeTags"
  | "FlattenDeepNesting"
  | "FormatPlainText"
  | "InlineImages"
  | "InlineSvg"
  | "KeepWordsApart"
  | "LinkBareDomains"
  | "LinkBareUrls"
  | "LinkEmbeds"
  | "LinkMailAddresses"
  | "LoadLazyImages"
  | "MapAttachments"
  | "MarkQuotes"
  | "NormalizeUrls"
  | "PrefixIdReferences"
  | "RemoveClutter"
  | "RemoveHiddenContent"
  | "RemoveTrackingParameters"
  | "RemoveTrackingPixels"
  | "RepairMail"
  | "RestoreScriptedContent"
  | "RevealHiddenBody"
  | "StyledBox"
  | "TextAlign"
  | "TranslateStyles"
  | "UsePageContext";

type Names = readonly string[];
/** The key `*` stands for every tag. */
type ByTag<T> = Readonly<Record<string, T>>;

interface Settings {
  /** The policy to start from. `mail` needs `fumehood/mail`. */
  preset: "default" | "empty" | "article" | "mail" | "broad";
  enable: readonly PolicyOption[];
  disable: readonly PolicyOption[];

  setTags: Names;
  allowTags: Names;
  /** These lose their tags and keep their content. */
  removeTags: Names;
  setDroppedTags: Names;
  /** These go with their content. */
  dropTags: Names;
  /** Sandboxed frames from these `https` hosts stay. Never list your own. */
  allowFrameHosts: Names;
  /** Frames from any other `https` host stay too, in a tighter sandbox. */
  allowAnyFrame: boolean;
  /** The elements in whose text no address becomes a link. */
  setUnlinkedTags: Names;

  /** Empties every list of attributes. */
  clearAttributes: boolean;
  setAttributes: ByTag<Names>;
  allowAttributes: ByTag<Names>;
  removeAttributes: ByTag<Names>;
  allowGlobalAttributes: Names;
  removeGlobalAttributes: Names;
  /** Such as `data-`, on every tag. */
  allowAttributePrefixes: Names;
  /** By tag and attribute, the only values with which it stays. */
  allowAttributeValues: ByTag<Readonly<Record<string, Names>>>;
  /** By tag and attribute, a value that it always has. */
  forceAttribute: ByTag<Readonly<Record<string, string | false>>>;
  allowClasses: ByTag<Names>;
  allowClassPrefixes: ByTag<Names>;
  allowStyleProperties: ByTag<Names>;
  /** Starts every id, where the context has no prefix. */
  idPrefix: string | false;
  /** Starts ids with `user-content-`, where the context has no prefix. */
  useContext: boolean;
  /** The `rel` of every link. */
  linkRel: string | false;

  /** Without the colon. */
  setUrlSchemes: Names;
  allowUrlSchemes: Names;
  removeUrlSchemes: Names;
  relativeUrls: "keep" | "deny" | "context" | { base: string } | { root: string; path: string };
  /** Everything that loads by itself goes through this proxy, signed as for Camo. */
  proxy: { url: string; key: string };

  budget: Budget;
}

/** What stays in the output. No policy can allow script: such a setting throws an `OptionError`. */
export type Policy = { [Key in keyof Settings]?: Settings[Key] | undefined } & Hooks;

export interface PreparedPolicy {
  readonly recipe: Recipe;
  readonly hooks: Hooks | undefined;
}

const areHooksAndBudget = shape({
  urlHook: isFunction,
  attributeHook: isFunction,
  linkHook: isFunction,
  budget: isBudget,
});

export function preparePolicy(policy: Policy): PreparedPolicy {
  isPlainObject(policy, "options");
  const { urlHook, attributeHook, linkHook, budget, ...keys } = policy;
  const hooks = { urlHook, attributeHook, linkHook };
  areHooksAndBudget({ ...hooks, budget }, "options");
  const given = Object.entries(hooks).flatMap(([name, hook]) => (hook ? [name] : []));
  return {
    recipe: recipe(toJson(keys), [...limitsOf(budget), ...given]),
    hooks: given.length > 0 ? hooks : undefined,
  };
}
