// Finds the compiled form of options by their values. Callers pass a new object each time, or change an old one.
import { hasTag } from "../checks.js";
import { type Compiled, compile } from "./compile.js";
import type { IOptions } from "./options.js";
import { simpleTransforms } from "./transforms.js";

const ENTRIES_MAX = 32;
/** No option goes deeper, and one that holds itself must not be followed for ever. */
const DEPTH_MAX = 6;

/** What compiling reads of a value. */
type Copy =
  | { kind: "names"; names: string[] }
  | { kind: "list"; copies: Copy[] }
  | { kind: "record"; keys: string[]; copies: Copy[] }
  | { kind: "function"; transform: Copy }
  | { kind: "pattern"; source: string; flags: string }
  | { kind: "other"; value: unknown };

/** The latest to be used is first. */
const entries: { copy: Copy; compiled: Compiled }[] = [];

function read(record: unknown, key: string, depth: number): unknown {
  const item = (record as Record<string, unknown>)[key];
  return depth === 0 && key === "logger" ? typeof item : item;
}

function copyOf(value: unknown, depth: number): Copy {
  if (typeof value === "function") return { kind: "function", transform: copyOf(simpleTransforms.get(value), depth) };
  if (depth > DEPTH_MAX) return { kind: "other", value };
  if (value instanceof RegExp) return { kind: "pattern", source: value.source, flags: value.flags };
  if (Array.isArray(value)) {
    const items = [...(value as unknown[])];
    if (items.every((item) => typeof item === "string")) return { kind: "names", names: items };
    return { kind: "list", copies: items.map((item) => copyOf(item, depth + 1)) };
  }
  if (!hasTag(value, "Object")) return { kind: "other", value };
  const keys = Object.keys(value as object);
  return { kind: "record", keys, copies: keys.map((key) => copyOf(read(value, key, depth), depth + 1)) };
}

function hasNames(list: unknown[], names: string[]): boolean {
  if (list.length !== names.length) return false;
  for (let at = 0; at < names.length; at++) if (!Object.is(list[at], names[at])) return false;
  return true;
}

/** This runs for every body, and is many times quicker than making JSON. */
function isLike(value: unknown, copy: Copy, depth: number): boolean {
  switch (copy.kind) {
    case "names":
      return Array.isArray(value) && hasNames(value, copy.names);
    case "list":
      return (
        Array.isArray(value) &&
        value.length === copy.copies.length &&
        copy.copies.every((inner, at) => isLike(value[at], inner, depth + 1))
      );
    case "record": {
      const keys = hasTag(value, "Object") && Object.keys(value as object);
      const isSame = (key: string, at: number) =>
        key === copy.keys[at] && isLike(read(value, key, depth), copy.copies[at] as Copy, depth + 1);
      return keys && keys.length === copy.keys.length && keys.every(isSame);
    }
    case "function":
      return typeof value === "function" && isLike(simpleTransforms.get(value), copy.transform, depth);
    case "pattern":
      return value instanceof RegExp && value.source === copy.source && value.flags === copy.flags;
    case "other":
      return value === copy.value;
  }
}

export function compileOnce(options: IOptions): Compiled {
  const at = entries.findIndex((entry) => isLike(options, entry.copy, 0));
  const entry = entries[at] ?? { compiled: compile(options), copy: copyOf(options, 0) };
  if (at !== 0) {
    entries.splice(at > 0 ? at : ENTRIES_MAX - 1, 1);
    entries.unshift(entry);
  }
  return entry.compiled;
}
