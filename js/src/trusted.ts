// Trusted Types. The policy stays in this file, and is given only what the module has cleaned.

/** The browser's type, which a page with `require-trusted-types-for 'script'` may assign to `innerHTML`. */
export interface TrustedHTML {
  toJSON(): string;
}

/** Sanitized markup. It belongs in a `div`, `article`, `section`, `li`, `dd` or `td`. */
export type Markup<Trusted extends boolean> = Trusted extends true ? TrustedHTML | string : string;

interface TrustedTypePolicy {
  createHTML(html: string): TrustedHTML;
}

interface WithTrustedTypes {
  trustedTypes?: { createPolicy(name: string, rules: { createHTML(html: string): string }): TrustedTypePolicy };
}

let policy: TrustedTypePolicy | undefined;

/** Where there are no Trusted Types, a string does the same job. */
export function asMarkup<Trusted extends boolean>(sanitized: string, isTrusted: Trusted | undefined): Markup<Trusted> {
  if (!isTrusted) return sanitized;
  policy ??= (globalThis as WithTrustedTypes).trustedTypes?.createPolicy("fumehood", { createHTML: (html) => html });
  return (policy?.createHTML(sanitized) ?? sanitized) as Markup<Trusted>;
}
