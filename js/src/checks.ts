// Checks what callers pass, since not all of them have a compiler.
import { OptionError } from "./errors.js";

/** Throws unless `value` is fit for the option or argument `name`. */
export type Check = (value: unknown, name: string) => void;

function kindOf(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return `an instance of ${Object.prototype.toString.call(value).slice("[object ".length, -1)}`;
}

export function wrong(value: unknown, name: string, expected: string): OptionError {
  return new OptionError(`${name} must be ${expected}, not ${kindOf(value)}`);
}

export function is(expected: string, fits: (value: unknown) => boolean): Check {
  return (value, name) => {
    if (!fits(value)) throw wrong(value, name, expected);
  };
}

/** By its tag, which also holds for a value from another realm, as under Jest. */
export function hasTag(value: unknown, tag: string): boolean {
  return Object.prototype.toString.call(value) === `[object ${tag}]`;
}

export const isString = is("a string", (value) => typeof value === "string");
export const isBoolean = is("true or false", (value) => typeof value === "boolean");
export const isFunction = is("a function", (value) => typeof value === "function");
export const isObject = is("an object", (value) => hasTag(value, "Object"));

/** Options are read by their own keys, so an inherited hook or setting would be missed in silence. */
export const isPlainObject: Check = (value, name) => {
  isObject(value, name);
  const parent: unknown = Object.getPrototypeOf(value);
  if (parent !== null && Object.getPrototypeOf(parent) !== null) {
    throw new OptionError(`${name} must be a plain object, not one that inherits from a class or another object`);
  }
};

const isArray = is("an array", Array.isArray);
export const isCount = is(
  "a whole number from 0, or Infinity",
  (value) => value === Infinity || (Number.isInteger(value) && (value as number) >= 0),
);

/** A count as WebAssembly's 32 bits hold it. */
export function clamp(count: number): number {
  return Math.min(count, 2 ** 32 - 1);
}

export function oneOf(...choices: unknown[]): Check {
  const expected = choices.map((choice) => JSON.stringify(choice)).join(" or ");
  return is(expected, (value) => choices.includes(value));
}

export function listOf(check: Check): Check {
  return (value, name) => {
    isArray(value, name);
    for (const [index, item] of (value as unknown[]).entries()) check(item, `${name}[${String(index)}]`);
  };
}

export function recordOf(check: Check): Check {
  return (value, name) => {
    isObject(value, name);
    for (const [key, item] of Object.entries(value as object)) check(item, `${name}.${key}`);
  };
}

/** An object with only these keys, each of which may be missing, `undefined` or `null`. */
export function shape(checks: Record<string, Check>): Check {
  return (value, name) => {
    isPlainObject(value, name);
    for (const [key, item] of Object.entries(value as Record<string, unknown>)) {
      if (!Object.hasOwn(checks, key)) {
        throw new OptionError(
          `${name} has the unknown key \`${key}\`; expected one of ${Object.keys(checks).join(", ")}`,
        );
      }
      if (item !== undefined && item !== null) checks[key]?.(item, `${name}.${key}`);
    }
  };
}

/** JSON that the module can read: it has no lone surrogates, and nothing has been left out in silence. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (key, item: unknown) => {
    if (typeof item === "string") return item.toWellFormed();
    if (typeof item === "function") throw new OptionError(`\`${key}\` is not an option that takes a function`);
    if (Object(item) === item && !Array.isArray(item) && !hasTag(item, "Object")) {
      throw new OptionError(`\`${key}\` cannot be ${kindOf(item)}: a list is an array, and a text is a string`);
    }
    return item;
  });
}

/** A key of a policy file, as JavaScript spells it. */
export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
