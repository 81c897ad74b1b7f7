// Where an instance keeps each compiled policy. One takes about 150 KB, which WebAssembly never gives back. So there
// are few slots for a caller whose policies are new each time, and more once a forgotten one is needed again.
const SLOTS_AT_FIRST = 16;
const SLOTS_MAX = 256;

export class Slots {
  #count = SLOTS_AT_FIRST;
  readonly #filled = new Map<string, number>();
  readonly #forgotten = new Set<string>();

  find(key: string): number | undefined {
    return this.#filled.get(key);
  }

  /** The next slot to compile into. When all are filled, it starts afresh. */
  vacate(key: string): number {
    if (this.#filled.size === this.#count) {
      if (this.#count < SLOTS_MAX && this.#forgotten.has(key)) this.#count *= 2;
      else this.#forgetAll();
    }
    return this.#filled.size;
  }

  fill(key: string): void {
    this.#filled.set(key, this.#filled.size);
  }

  #forgetAll(): void {
    if (this.#forgotten.size > 2 * SLOTS_MAX) this.#forgotten.clear();
    for (const key of this.#filled.keys()) this.#forgotten.add(key);
    this.#filled.clear();
  }
}
