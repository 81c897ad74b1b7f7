import type { Policy } from "./policy.js";

/** As close to DOMPurify's defaults as is safe. Spread it into a policy of your own to change it. */
export const domPurifyPolicy = {
  preset: "broad",
  allowGlobalAttributes: ["download", "rel"],
  allowAttributePrefixes: ["data-"],
  removeAttributes: { a: ["target"], area: ["target"] },
  linkRel: false,
  setUrlSchemes: ["callto", "cid", "ftp", "ftps", "http", "https", "mailto", "matrix", "sms", "tel", "xmpp"],
  enable: ["InlineImages"],
} as const satisfies Policy;
