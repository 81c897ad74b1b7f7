// Without `await` a page can fetch nothing, so there the module's bytes are part of the script.
import { inflateSync } from "fflate";

/** They are deflated before they are spelled in Base64, which would spoil a server's own compression. */
export function inflateModule(base64: string, size: number): WebAssembly.Module {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const out = new Uint8Array(size);
  inflateSync(deflated, { out });
  return new WebAssembly.Module(out);
}
