// Runs a WebAssembly module so that nothing a caller does can leave it unusable, or leave memory to free.
import { TextDecoder, TextEncoder, copyUnits, fromUnits } from "#platform";
import { BUDGET_CHECKS } from "./budget.js";
import { camelCase } from "./checks.js";
import { OptionError, type RefusalCode, RefusalError } from "./errors.js";
import { Slots } from "./slots.js";

/** WebAssembly cannot give memory back, so an instance that a huge body has grown past this is replaced. */
const IDLE_BYTES_MAX = 48 << 20;

/** A policy as the module reads it. Equal ones are compiled once. */
export interface Recipe {
  readonly policy: string;
  readonly settings: string;
  readonly key: string;
}

/** The `words` are the limits of its budget, and the names of its hooks. */
export function recipe(policy: string, words: string[]): Recipe {
  const settings = words.join(" ");
  return { policy, settings, key: `${policy}\n${settings}` };
}

/** The caller's functions, by the names that the module asks for. An answer of `undefined` drops a value. */
export type Callbacks = (name: string, args: string[]) => string[] | undefined;

interface Bindings {
  initSync(source: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  compile(slot: number, policy: string, settings: string): void;
}

interface Call {
  readonly callbacks: Callbacks | undefined;
  /** What a callback threw. It waits here, since an exception must not unwind Rust's frames. */
  thrown?: { error: unknown };
}

class Instance<Api extends Bindings> {
  readonly api: Api;
  readonly memory: WebAssembly.Memory;
  call: Call | undefined;
  hasTrapped = false;
  readonly #slots = new Slots();

  constructor(module: WebAssembly.Module, glue: (host: object) => Api) {
    const encoder = new TextEncoder();
    // The other side is `host.rs`, `text.rs` and `markup.rs` in `js/wasm/src`.
    this.api = glue({
      encode: (text: string, into: Uint8Array) => encoder.encodeInto(text, into).written,
      copyUnits,
      wantsUnits: () => fromUnits !== undefined,
      fromUnits,
      TextDecoder,
      TextEncoder,
      optionError: (message: string) => new OptionError(message),
      refusalError,
      ask: (name: string, args: string[]) => this.#ask(name, args),
      random: () => crypto.getRandomValues(new BigUint64Array(1))[0],
    });
    this.memory = this.api.initSync({ module }).memory;
  }

  slotOf({ policy, settings, key }: Recipe): number {
    let slot = this.#slots.find(key);
    if (slot === undefined) {
      slot = this.#slots.vacate(key);
      try {
        this.api.compile(slot, policy, settings);
      } catch (error) {
        throw error instanceof OptionError ? new OptionError(inJavaScriptsWords(error.message, key)) : error;
      }
      this.#slots.fill(key);
    }
    return slot;
  }

  #ask(name: string, args: string[]): string[] | undefined {
    const { call } = this;
    if (!call || call.thrown) return undefined;
    let answer;
    try {
      answer = call.callbacks?.(name, args);
    } catch (error) {
      call.thrown = { error };
    }
    if (this.hasTrapped) throw new Error("a clean inside a callback stopped the module");
    return answer;
  }
}

/** The module speaks of a policy file. A name that the caller has `written` keeps its spelling. */
function inJavaScriptsWords(message: string, written: string): string {
  return message
    .replace(/^line \d+: /, "")
    .replace("expected a table", "expected an object")
    .replace(/\b[a-z]+(_[a-z]+)+\b/g, (name) => (written.includes(name) ? name : camelCase(name)));
}

/** Compiles and instantiates its module at the first call. */
export class Engine<Api extends Bindings> {
  readonly #load: () => WebAssembly.Module;
  readonly #glue: (host: object) => Api;
  #module: WebAssembly.Module | undefined;
  #instance: Instance<Api> | undefined;

  constructor(load: () => WebAssembly.Module, glue: (host: object) => Api) {
    this.#load = load;
    this.#glue = glue;
  }

  /** Throws if the policy is not sound. It asks for no random bytes, which a Worker lacks while it starts. */
  check(recipe: Recipe): void {
    this.#enter(undefined, (instance) => instance.slotOf(recipe));
  }

  run<T>(recipe: Recipe, callbacks: Callbacks | undefined, action: (api: Api, slot: number) => T): T {
    return this.#enter(callbacks, (instance) => action(instance.api, instance.slotOf(recipe)));
  }

  #enter<T>(callbacks: Callbacks | undefined, action: (instance: Instance<Api>) => T): T {
    const instance = (this.#instance ??= new Instance((this.#module ??= this.#load()), this.#glue));
    const outer = instance.call;
    const call: Call = { callbacks };
    instance.call = call;
    let result: T | undefined;
    try {
      result = action(instance);
    } catch (error) {
      // The module returns our own errors. Any other has cut it short, in a state that nobody knows.
      const isReturned = error instanceof RefusalError || error instanceof OptionError;
      instance.hasTrapped ||= !isReturned;
      call.thrown ??= { error: isReturned ? error : trapError(error) };
    }
    instance.call = outer;
    if (instance.hasTrapped || instance.memory.buffer.byteLength > IDLE_BYTES_MAX) this.#instance = undefined;
    if (call.thrown) throw call.thrown.error;
    return result as T;
  }
}

function refusalError(message: string, code: RefusalCode, limit?: string): RefusalError {
  const isInBudget = limit !== undefined && limit in BUDGET_CHECKS;
  return new RefusalError(isInBudget ? `${message} (budget.${limit})` : message, code, limit);
}

function trapError(cause: unknown): RefusalError {
  const message = "cleaning stopped unexpectedly; unless memory or the stack ran out, this is a bug in fumehood";
  return new RefusalError(message, "bug", undefined, { cause });
}
