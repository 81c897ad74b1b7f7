/** Why nothing was cleaned. */
export type RefusalCode = "too_large" | "too_slow" | "not_a_message" | "bug";

/** The input was refused whole. There is no partial output, and the raw input is not safe to show. */
export class RefusalError extends Error {
  override readonly name = "RefusalError";
  readonly code: RefusalCode;
  /** The limit that was passed, such as `inputBytes`. The message has its value. */
  readonly limit: string | undefined;

  constructor(message: string, code: RefusalCode, limit?: string, options?: { cause: unknown }) {
    super(message, options);
    this.code = code;
    this.limit = limit;
  }
}

/** An argument or option is unknown, has the wrong type, or cannot be safe. */
export class OptionError extends TypeError {
  override readonly name = "OptionError";
}
