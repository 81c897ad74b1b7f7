// What every host has.

/** No standard function copies a string's units, so the host has to encode it. */
export function copyUnits(): boolean {
  return false;
}
