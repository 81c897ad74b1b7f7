import { type Policy, Sanitizer, type TrustedHTML, clean, domPurifyPolicy } from "fumehood";
import { MailSanitizer, cleanMessage } from "fumehood/mail";
import sanitizeHtml, { type IOptions } from "fumehood/sanitize-html";

const policy: Policy = { ...domPurifyPolicy, urlHook: ({ host }) => host === "a.example" };
const options: IOptions = { allowedTags: sanitizeHtml.defaults.allowedTags.concat("img") };
export const strings: string[] = [
  clean("", { preset: "article", base: new URL("https://a.example"), idPrefix: "a" }),
  new Sanitizer(policy).excerpt("", 9).html,
  new MailSanitizer().describe("", { remoteContent: true }).html,
  ...cleanMessage(new Uint8Array()).parts,
  sanitizeHtml("", options),
];
export const files = cleanMessage("", { urlHook() {} }).attachments.map(({ bytes }) => new Blob([bytes]));
export const trusted: TrustedHTML | string = clean("", { trustedHtml: true });
// @ts-expect-error It may be a TrustedHTML.
export const untrusted: string = clean("", { trustedHtml: true });
// @ts-expect-error There is no such option.
clean("", { allowedTags: [] });
