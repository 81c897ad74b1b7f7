//! The npm package's three WebAssembly modules. `js/src/engine.ts` is its only caller, and has checked the
//! type of every option.
//!
//! A call leaves nothing behind but the policies in `slots`, so JavaScript has nothing to free. A
//! callback may call in again, so nothing global is borrowed while one runs.
//!
//! | Module | Job |
//! |---|---|
//! | `host` | What JavaScript provides: errors, callbacks and random bits |
//! | `text`, `markup` | A body from JavaScript's UTF-16, and its result back into that |
//! | `slots` | Where compiled settings wait, and their budgets |
//! | `policy` | Compiles a policy, with its hooks |
//! | `context` | The options of one call |
//! | `body`, `message` | Cleans a body, or a whole mail message |
//! | `sanitize_html` | sanitize-html's options, as a rewrite in front of a policy |

#![expect(unreachable_pub, reason = "wasm-bindgen exports only what is `pub`")]
// This crate is compiled for speed, so what runs once for a body is marked for size.
#![cfg_attr(small_build, feature(optimize_attribute))]

#[cfg(any(feature = "main", feature = "mail"))]
mod body;
#[cfg(any(feature = "main", feature = "mail"))]
mod context;
mod host;
mod markup;
#[cfg(feature = "mail")]
mod message;
#[cfg(any(feature = "main", feature = "mail"))]
mod policy;
#[cfg(feature = "sanitize-html")]
mod sanitize_html;
mod slots;
mod text;

use wasm_bindgen::prelude::wasm_bindgen;

/// Keys the hash tables with the host's random bits.
#[wasm_bindgen(start)]
fn start() {
    fumehood_core::hashing::seed(host::random);
}
