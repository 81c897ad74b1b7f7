// Finds the compiled form of options by their values. Callers pass a new object each time, or change an old one.
import { hasTag } from "../checks.js";
import { type Compiled, compile } from "./compile.js";
import type { IOptions } from "./options.js";
import { simpleTransforms } from "./transforms.js";

const ENTRIES_MAX = 32;
/** No option goes deeper, and one that holds itself must not be followed for ever. */
const DEPTH_MAX = 6;
const [LIST, RECORD, PATTERN, FUNCTION, END] = Array.from({ length: 5 }, () => Symbol());

/** The latest to be used is first. */
const entries: { values: unknown[]; compiled: Compiled }[] = [];

/** Appends all in `value` that compiling reads. That is several times quicker than making JSON of it. */
function flatten(value: unknown, values: unknown[], depth: number): void {
  if (typeof value === "function") {
    values.push(FUNCTION);
    flatten(simpleTransforms.get(value), values, depth);
  } else if (typeof value !== "object" || value === null || depth > DEPTH_MAX) {
    values.push(value);
  } else if (Array.isArray(value)) {
    values.push(LIST);
    for (const item of value as unknown[]) {
      if (typeof item === "string") values.push(item);
      else flatten(item, values, depth + 1);
    }
    values.push(END);
  } else if (value instanceof RegExp) {
    values.push(PATTERN, value.source, value.flags);
  } else if (hasTag(value, "Object")) {
    values.push(RECORD);
    for (const key of Object.keys(value)) {
      const item = (value as Record<string, unknown>)[key];
      values.push(key);
      flatten(depth === 0 && key === "logger" ? typeof item : item, values, depth + 1);
    }
    values.push(END);
  } else {
    values.push(value);
  }
}

function areEqual(some: unknown[], others: unknown[]): boolean {
  if (some.length !== others.length) return false;
  for (let at = 0; at < some.length; at++) if (some[at] !== others[at]) return false;
  return true;
}

export function compileOnce(options: IOptions): Compiled {
  const values: unknown[] = [];
  flatten(options, values, 0);
  const at = entries.findIndex((entry) => areEqual(entry.values, values));
  const entry = entries[at] ?? { values, compiled: compile(options) };
  if (at !== 0) {
    entries.splice(at > 0 ? at : ENTRIES_MAX - 1, 1);
    entries.unshift(entry);
  }
  return entry.compiled;
}
