// Mail. It has a WebAssembly module of its own, with the mail preset and the charsets.
import glue from "../build/mail/glue.js";
import load from "#wasm/mail";
import { TextEncoder } from "#platform";
import { clamp, hasTag, isBoolean, isCount, isPlainObject, isString, shape, wrong } from "./checks.js";
import { CONTEXT_CHECKS, type Context, contextTexts, splitOptions } from "./context.js";
import { Engine } from "./engine.js";
import { askHooks } from "./hooks.js";
import { type Policy, preparePolicy } from "./policy.js";
import { BodySanitizer } from "./sanitizer.js";
import { type Markup, asMarkup } from "./trusted.js";

export { OptionError, RefusalError } from "./errors.js";

/** The bytes of an `.eml` file, or of one message from a server. A string is a message that was decoded already. */
export type RawMessage = Uint8Array | ArrayBuffer | string;

/** A policy, whose preset is `mail` unless you name another, with the context of every part. */
export type MessageOptions<Trusted extends boolean = boolean> = Policy &
  Omit<Context<Trusted>, "idPrefix"> & {
    /** A picture loads from this and its number, where you serve `readAttachment`. Without it, it is embedded. */
    attachmentUrls?: string | undefined;
    /** For the parts that name none, such as `windows-1251`. */
    charset?: string | undefined;
  };

export interface Address {
  name: string | null;
  address: string | null;
}

export interface Headers {
  subject: string;
  from: Address[];
  replyTo: Address[];
  to: Address[];
  cc: Address[];
  bcc: Address[];
  /** In the sender's time zone, as `2026-03-02T09:14:00+01:00`. */
  date: string | null;
  messageId: string | null;
  references: string[];
}

export interface Attachment {
  /** Its place among the parts of its message. */
  number: number;
  name: string;
  /** What the sender says it is. Serve it with `httpHeaders`, never as this. */
  contentType: string;
  httpHeaders: Record<string, string>;
  /** The file, which is not sanitized. The type is `Uint8Array<ArrayBuffer>`, as TypeScript before 5.7 can read it. */
  bytes: ReturnType<Uint8Array["slice"]>;
  /** Whether the message's `parts` show it too. */
  isShown: boolean;
  /** Why it is not shown, if its sender meant it to be. */
  refusal: string | null;
}

/** Only `parts` is markup. The rest is a stranger's plain text, which a page has to escape. */
export interface Message<Trusted extends boolean = false> {
  headers: Headers;
  /** What to print, in order. */
  parts: Markup<Trusted>[];
  attachments: Attachment[];
  /** Up to 200 characters, for an inbox. */
  snippet: string;
  text: string;
  /** The text without quotes and signature. */
  newText: string;
  hasQuote: boolean;
  /** How many URLs went because they would have loaded remote content. */
  blockedResources: number;
  /** Whether a style, attribute or tag went for what it would have cost a browser. */
  isSimplified: boolean;
}

/** The module spells these two as Rust does. */
interface WrittenHeaders {
  reply_to: Headers["replyTo"];
  message_id: Headers["messageId"];
}

const engine = /* @__PURE__ */ new Engine(load, glue);
const MESSAGE_CHECKS = { ...CONTEXT_CHECKS, attachmentUrls: isString, charset: isString };
const isTextFormat = shape({ flowed: isBoolean, deleteSpace: isBoolean });
const ANY_POLICY = preparePolicy({}).recipe;

function forMail(policy: Policy): Policy {
  isPlainObject(policy, "options");
  return { ...policy, preset: policy.preset ?? "mail" };
}

/** A `Sanitizer` for the HTML of a mail. Its preset is `mail`, unless you name another. */
export class MailSanitizer extends BodySanitizer {
  /** @throws {OptionError} If an option is unknown, wrong or unsafe. */
  constructor(policy: Policy = {}) {
    super(engine, forMail(policy));
  }
}

function bytesOf(raw: RawMessage): Uint8Array {
  // The mark says that the parts are decoded already, whatever charsets they name.
  if (typeof raw === "string") return new TextEncoder().encode(raw.startsWith("\uFEFF") ? raw : `\uFEFF${raw}`);
  if (hasTag(raw, "Uint8Array")) return raw as Uint8Array;
  if (hasTag(raw, "ArrayBuffer")) return new Uint8Array(raw);
  throw wrong(raw, "the message", "a Uint8Array, an ArrayBuffer or a string");
}

function withBytes(attachments: Attachment[], files: Uint8Array[]): Attachment[] {
  return attachments.map((attachment, index) => ({ ...attachment, bytes: files[index] as Attachment["bytes"] }));
}

/**
 * Reads a message, and cleans each part that is to be shown. A part that is refused becomes an attachment.
 *
 * @throws {RefusalError} If the bytes are no message, or pass a limit on one.
 * @throws {OptionError} If an option is unknown, wrong or unsafe.
 */
export function cleanMessage<Trusted extends boolean = false>(
  raw: RawMessage,
  options: MessageOptions<Trusted> = {},
): Message<Trusted> {
  const [policy, context]: [Policy, Context<Trusted>] = splitOptions(options, MESSAGE_CHECKS);
  const { recipe, hooks } = preparePolicy(forMail(policy));
  const [bytes, call] = [bytesOf(raw), contextTexts(context)];
  const [result, ...rest] = engine.run(recipe, hooks && askHooks(hooks, context), (api, slot) =>
    api.cleanMessage(slot, bytes.subarray(0, api.refusedMessageBytes()), call),
  );
  const message = JSON.parse(result) as Message & { headers: WrittenHeaders };
  const { reply_to: replyTo, message_id: messageId, ...others } = message.headers;
  const headers = { ...others, replyTo, messageId };
  const parts = (rest.splice(message.attachments.length) as string[]).map((part) =>
    asMarkup(part, context.trustedHtml),
  );
  return { ...message, headers, parts, attachments: withBytes(message.attachments, rest as Uint8Array[]) };
}

/**
 * The attachment or inline picture with this number, with nothing cleaned.
 *
 * @throws {RefusalError} If the bytes are no message, or pass a limit on one.
 */
export function readAttachment(raw: RawMessage, number: number): Attachment | undefined {
  isCount(number, "number");
  const bytes = bytesOf(raw);
  const [result, ...files] = engine.run(ANY_POLICY, undefined, (api) =>
    api.readAttachment(bytes.subarray(0, api.refusedMessageBytes()), clamp(number)),
  );
  return withBytes(JSON.parse(result) as Attachment[], files)[0];
}

/** A `text/plain` part as input for the `mail` preset. The options are its `format=flowed` and `delsp=yes`. */
export function plainTextToHtml(
  text: string,
  format: { flowed?: boolean | undefined; deleteSpace?: boolean | undefined } = {},
): string {
  isString(text, "text");
  isTextFormat(format, "format");
  return engine.run(ANY_POLICY, undefined, (api) => api.plainTextToHtml(text, !!format.flowed, !!format.deleteSpace));
}
