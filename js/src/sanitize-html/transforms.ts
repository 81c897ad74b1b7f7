import type { Attributes, Transformer } from "./options.js";

export interface SimpleTransform {
  tag: string;
  attributes: Attributes;
  merges: boolean;
}

/** What each simple transform was made of, so that the module can apply it without calling back. */
export const simpleTransforms = new WeakMap<object, SimpleTransform>();

/** Renames a tag, and gives it these attributes: beside its own, or without `merge` in their place. */
export function simpleTransform(tagName: string, attribs?: Attributes, merge = true): Transformer {
  const attributes = attribs ?? {};
  const transform: Transformer = (_, own) => ({
    tagName,
    attribs: merge ? Object.assign(own, attributes) : { ...attributes },
  });
  simpleTransforms.set(transform, { tag: tagName, attributes, merges: Boolean(merge as unknown) });
  return transform;
}

/** Names and values in turn, as the module takes them. Callers also set numbers, and `undefined` for no value. */
export function pairsOf(
  attributes: Record<string, string | number | boolean | null | undefined> | undefined,
): [string, string][] {
  return Object.entries({ ...attributes }).map(([name, value]) => [name.toLowerCase(), String(value ?? "")]);
}
