// sanitize-html's options, and what each may be.
import { type Budget, isBudget } from "../budget.js";
import {
  type Check,
  hasTag,
  is,
  isBoolean,
  isCount,
  isFunction,
  isString,
  listOf,
  oneOf,
  recordOf,
  shape,
} from "../checks.js";
import { OptionError } from "../errors.js";

export type Attributes = Record<string, string>;

export interface Tag {
  tagName: string;
  attribs: Attributes;
  /** Plain text in place of the element's own. */
  text?: string | undefined;
}

export type Transformer = (tagName: string, attribs: Attributes) => Tag;
export type AllowedAttribute = string | { name: string; multiple?: boolean | undefined; values: readonly string[] };
export type DisallowedTagsModes = "discard" | "completelyDiscard" | "escape" | "recursiveEscape";

export interface IFrame {
  tag: string;
  attribs: Attributes;
  text: string;
  tagPosition: number;
  mediaChildren: string[];
}

export interface IDefaults {
  allowedTags: string[];
  allowedAttributes: Record<string, AllowedAttribute[]>;
  allowedEmptyAttributes: string[];
  nonBooleanAttributes: string[];
  allowedSchemes: string[];
  allowedSchemesByTag: Record<string, string[]>;
  allowedSchemesAppliedToAttributes: string[];
  allowProtocolRelative: boolean;
  disallowedTagsMode: DisallowedTagsModes;
  enforceHtmlBoundary: boolean;
  parseStyleAttributes: boolean;
  preserveEscapedAttributes: boolean;
  selfClosing: string[];
}

interface Others {
  /** `false` allows all that are safe. */
  allowedTags: string[] | false;
  /** The same. */
  allowedAttributes: Record<string, AllowedAttribute[]> | false;
  allowedSchemes: string[] | false;
  allowedSchemesByTag: Record<string, string[]> | boolean;
  allowedClasses: Record<string, boolean | (string | RegExp)[]>;
  allowedStyles: Record<string, Record<string, RegExp[]>>;
  allowedIframeHostnames: string[];
  allowedIframeDomains: string[];
  allowIframeRelativeUrls: boolean;
  allowedScriptHostnames: string[];
  allowedScriptDomains: string[];
  allowVulnerableTags: boolean;
  nonTextTags: string[];
  nestingLimit: number;
  transformTags: Record<string, string | Transformer>;
  exclusiveFilter: (frame: IFrame) => boolean | "excludeTag";
  textFilter: (text: string, tagName: string) => string;
  onOpenTag: (name: string, attribs: Attributes) => void;
  onCloseTag: (name: string, isImplied: boolean) => void;
  parser: {
    decodeEntities?: boolean | undefined;
    lowerCaseTags?: boolean | undefined;
    lowerCaseAttributeNames?: boolean | undefined;
    recognizeSelfClosing?: boolean | undefined;
    xmlMode?: boolean | undefined;
  };
  logger: object;
  /** fumehood's own: what one call may cost. */
  budget: Budget;
}

type All = Omit<IDefaults, keyof Others> & Others;
export type IOptions = { [Key in keyof All]?: All[Key] | undefined };

function orFalse(check: Check): Check {
  return (value, name) => {
    if (value !== false) check(value, name);
  };
}

/** Callers also write `[]` for no tag at all. */
function byTag(check: Check): Check {
  return orFalse((value, name) => {
    if (!Array.isArray(value) || value.length > 0) recordOf(check)(value, name);
  });
}

function unsafeUnless(isHarmless: (value: unknown) => boolean, reason: string): Check {
  return (value, name) => {
    if (!isHarmless(value)) throw new OptionError(`${name} cannot be set: ${reason}`);
  };
}

const areStrings = listOf(isString);
const isPattern = is("a regular expression", (value) => hasTag(value, "RegExp"));
const areClasses = listOf(
  is("a string or a regular expression", (value) => typeof value === "string" || hasTag(value, "RegExp")),
);
const hasValues = shape({ name: isString, multiple: isBoolean, values: areStrings });
const allowsNoScript = unsafeUnless(
  (hosts) => !hosts || (Array.isArray(hosts) && hosts.length === 0),
  "it allows script",
);

const isAllowedAttribute: Check = (value, name) => {
  if (typeof value === "string") return;
  hasValues(value, name);
  const entry = value as Record<string, unknown>;
  isString(entry.name, `${name}.name`);
  areStrings(entry.values, `${name}.values`);
};

export const areOptions = shape({
  allowedTags: orFalse(areStrings),
  allowedAttributes: byTag(listOf(isAllowedAttribute)),
  allowedEmptyAttributes: areStrings,
  nonBooleanAttributes: areStrings,
  allowedClasses: byTag((value, name) => {
    if (typeof value !== "boolean") areClasses(value, name);
  }),
  allowedStyles: byTag(recordOf(listOf(isPattern))),
  parseStyleAttributes: isBoolean,
  allowedSchemes: orFalse(areStrings),
  allowedSchemesByTag: byTag(areStrings),
  allowedSchemesAppliedToAttributes: areStrings,
  allowProtocolRelative: isBoolean,
  allowedIframeHostnames: orFalse(areStrings),
  allowedIframeDomains: orFalse(areStrings),
  allowIframeRelativeUrls: unsafeUnless(
    (isOn) => isOn === false,
    "a frame from your own site could run script as that site",
  ),
  allowedScriptHostnames: allowsNoScript,
  allowedScriptDomains: allowsNoScript,
  allowVulnerableTags: isBoolean,
  disallowedTagsMode: oneOf("discard", "completelyDiscard", "escape", "recursiveEscape"),
  preserveEscapedAttributes: isBoolean,
  nonTextTags: orFalse(areStrings),
  nestingLimit: isCount,
  enforceHtmlBoundary: isBoolean,
  selfClosing: areStrings,
  transformTags: recordOf(is("a tag's name or a function", (value) => ["string", "function"].includes(typeof value))),
  exclusiveFilter: orFalse(isFunction),
  textFilter: orFalse(isFunction),
  onOpenTag: isFunction,
  onCloseTag: isFunction,
  parser: shape({
    decodeEntities: isBoolean,
    lowerCaseTags: isBoolean,
    lowerCaseAttributeNames: isBoolean,
    recognizeSelfClosing: isBoolean,
    xmlMode: unsafeUnless((isOn) => isOn === false, "the result is checked as a browser reads HTML"),
  }),
  logger: is("an object", (value) => Object(value) === value),
  budget: isBudget,
} satisfies Record<keyof IOptions, Check>);
