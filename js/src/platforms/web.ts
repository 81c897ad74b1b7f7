// What every host has.

export const { TextDecoder, TextEncoder } = globalThis;

/** No standard function copies a string's units, so the host has to encode it. */
export function copyUnits(): boolean {
  return false;
}

export const fromUnits = undefined;
