// The module has no room for Rust's TOML parser, which is ten times the size of this one.
import { parse } from "smol-toml";
import { camelCase, isString } from "./checks.js";
import { OptionError } from "./errors.js";
import type { Policy } from "./policy.js";

/**
 * Reads a policy file in TOML. For one in JSON, use `JSON.parse`. The keys are checked where the policy is used.
 *
 * @throws {OptionError} If the text is not TOML.
 */
export function policyFromToml(text: string): Policy {
  isString(text, "text");
  try {
    const entries = Object.entries(parse(text.replace(/^\uFEFF/, "")));
    return Object.fromEntries(entries.map(([key, value]) => [camelCase(key), value]));
  } catch (cause) {
    // The parser's own message quotes the file, which may hold a proxy's key.
    const { line, message } = cause as Error & { line: number };
    throw new OptionError(`line ${String(line)}: ${message.replace(/\n[^]*/, "")}`);
  }
}
