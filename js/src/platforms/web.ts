// What every host has.

export function fillRandomly(words: BigUint64Array<ArrayBuffer>): void {
  crypto.getRandomValues(words);
}

/** No standard function copies a string's units, so the host has to encode it. */
export function copyUnits(): boolean {
  return false;
}
