import { clamp, isCount, shape } from "./checks.js";

/** What one clean may cost. Past a limit it throws a `RefusalError`. `Infinity` lifts a limit. */
export interface Budget {
  /** The input, in UTF-8. The default is 2 MiB. */
  inputBytes?: number | undefined;
  /** The output. The default is 16 MiB. */
  outputBytes?: number | undefined;
  /** The weight of the parse tree. The default is 128 MiB. */
  treeBytes?: number | undefined;
  /** The work on international host names and other costly URLs. The default is 400 million. */
  hostSteps?: number | undefined;
  /** All counted work, in steps of about a nanosecond. The default is 320 million for each 2 MiB. */
  work?: number | undefined;
}

export const BUDGET_CHECKS = {
  inputBytes: isCount,
  outputBytes: isCount,
  treeBytes: isCount,
  hostSteps: isCount,
  work: isCount,
} satisfies Record<keyof Budget, unknown>;

export const isBudget = shape(BUDGET_CHECKS);

/** As the module reads them. */
export function limitsOf(budget: Budget | undefined): string[] {
  const limits = Object.entries({ ...budget });
  return limits.flatMap(([name, limit]) => (typeof limit === "number" ? [`${name}=${String(clamp(limit))}`] : []));
}
