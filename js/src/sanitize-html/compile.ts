// Arranges the options by tag, as `js/wasm/src/sanitize_html/rules.rs` reads them.
import { limitsOf } from "../budget.js";
import { clamp, isString, toJson } from "../checks.js";
import { type Recipe, recipe } from "../engine.js";
import { OptionError } from "../errors.js";
import { NON_TEXT_TAGS } from "./defaults.js";
import { type IOptions, areOptions } from "./options.js";
import { pairsOf, simpleTransforms } from "./transforms.js";

export interface Compiled {
  readonly recipe: Recipe;
  /** The module asks for a list by its place here. */
  readonly patterns: RegExp[][];
}

interface Names {
  exact: string[];
  globs?: string[];
  patterns?: string | undefined;
}

interface TagRules {
  isAllowed?: boolean;
  isNonText?: boolean;
  isSelfClosing?: boolean;
  transform?: { tag?: string; attributes?: [string, string][]; merges?: boolean };
  attributes?: Names;
  values?: [string, boolean, Names][];
  classes?: Names;
  styles?: [string, Names][];
  schemes?: Names;
}

const lower = (name: string) => name.toLowerCase();
const exactly = (names: string[] | false | undefined): Names => ({ exact: (names || []).map(lower) });

export function compile(options: IOptions): Compiled {
  areOptions(options, "options");
  if (options.allowedStyles && !options.parseStyleAttributes) {
    throw new OptionError("options.allowedStyles needs parseStyleAttributes to be true");
  }
  const patterns: RegExp[][] = [];
  const { "*": everyTag, ...tags } = rulesByTag(options, (list) => {
    const texts = list.filter((item) => typeof item === "string");
    // A copy has no `lastIndex` to remember, and cannot be changed by the caller.
    const own = list.flatMap((item) =>
      typeof item === "string" ? [] : [new RegExp(item.source, item.flags.replace("g", ""))],
    );
    return {
      exact: texts.filter((text) => !text.includes("*")),
      globs: texts.filter((text) => text.includes("*")),
      patterns: own.length > 0 ? String(patterns.push(own) - 1) : undefined,
    };
  });
  const { allowedIframeHostnames: hosts, allowedIframeDomains: domains, disallowedTagsMode: mode } = options;
  const needValues = options.nonBooleanAttributes ?? [];
  const rewrite = {
    tags,
    everyTag,
    allowsAnyTag: options.allowedTags === false,
    allowsAnyAttribute: !options.allowedAttributes,
    escapes: mode === "escape" || mode === "recursiveEscape",
    reachesContent: mode === "completelyDiscard" || mode === "recursiveEscape",
    escapesAttributes: !!options.preserveEscapedAttributes,
    nestingLimit: clamp(options.nestingLimit ?? Infinity),
    hasHtmlBoundary: !!options.enforceHtmlBoundary,
    closesAnyTag: !!options.parser?.recognizeSelfClosing,
    needValues: { ...exactly(needValues), globs: needValues.filter((name) => name === "*") },
    mayBeEmpty: exactly(options.allowedEmptyAttributes),
    holdUrls: exactly(options.allowedSchemesAppliedToAttributes),
    allowsSchemeRelative: options.allowProtocolRelative !== false,
    frames: hosts || domains ? { hosts: exactly(hosts).exact, domains: exactly(domains).exact } : undefined,
    onOpenTag: !!options.onOpenTag,
    onCloseTag: !!options.onCloseTag,
    textFilter: !!options.textFilter,
    exclusiveFilter: !!options.exclusiveFilter,
  };
  return { recipe: recipe(toJson(rewrite), limitsOf(options.budget)), patterns };
}

function rulesByTag(options: IOptions, namesOf: (list: (string | RegExp)[]) => Names): Record<string, TagRules> {
  const byTag = Object.create(null) as Record<string, TagRules>;
  const rulesOf = (tag: string) => (byTag[lower(tag)] ??= {});
  // Of two spellings of a name, sanitize-html finds the one in lower case.
  const each = <T>(record: Record<string, T> | boolean | undefined) =>
    Object.entries(typeof record === "boolean" ? {} : (record ?? {})).filter(
      ([name]) => name === lower(name) || !Object.hasOwn(record as object, lower(name)),
    );

  for (const tag of options.allowedTags || []) rulesOf(tag).isAllowed = true;
  for (const tag of options.nonTextTags || NON_TEXT_TAGS) rulesOf(tag).isNonText = true;
  for (const tag of options.selfClosing ?? []) rulesOf(tag).isSelfClosing = true;
  for (const [tag, list] of each(options.allowedAttributes)) {
    rulesOf(tag).attributes = namesOf(list.filter((item) => typeof item === "string").map(lower));
    const withValues = list.filter((item) => typeof item !== "string");
    rulesOf(tag).values = withValues.map(({ name, multiple, values }) => [
      lower(name),
      !!multiple,
      { exact: [...values] },
    ]);
  }
  for (const [tag, list] of each(options.allowedClasses)) {
    (rulesOf(tag).attributes ??= { exact: [] }).exact.push("class");
    if (Array.isArray(list)) rulesOf(tag).classes = namesOf(list);
    else if (tag !== "*") rulesOf(tag).classes = namesOf(["*"]);
  }
  for (const [tag, styles] of each(options.allowedStyles)) {
    rulesOf(tag).styles = each(styles).map(([property, list]) => [property, namesOf(list)]);
  }
  for (const [tag, schemes] of each(options.allowedSchemesByTag)) rulesOf(tag).schemes = exactly(schemes);
  rulesOf("*").schemes = exactly(options.allowedSchemes);
  for (const [tag, transform] of each(options.transformTags)) {
    const simple =
      typeof transform === "string"
        ? { tag: transform, attributes: {}, merges: true }
        : simpleTransforms.get(transform);
    if (simple) isString(simple.tag, `the tag that options.transformTags.${tag} gives`);
    // The module names a function by its key, in lower case.
    if (!simple && tag !== lower(tag)) continue;
    rulesOf(tag).transform = simple
      ? { tag: lower(simple.tag), attributes: pairsOf(simple.attributes), merges: simple.merges }
      : {};
  }
  return byTag;
}
