//! Shows a whole mail message: one call from its bytes to what a page prints.
//!
//! ```
//! use fumehood_mail::MessageContext;
//!
//! let bytes = "Subject: Re: Lunch\n\nYes, at one.\n\nOn 2 March 2026, the kitchen wrote:\n> Lunch?\n";
//! let message = fumehood_mail::clean(bytes, &MessageContext::new())?;
//!
//! assert_eq!(message.headers().subject(), "Re: Lunch");
//! assert_eq!(message.new_text(), "Yes, at one.");
//! for part in message.parts() {
//!     println!("{}", part.folded("Quoted text"));
//! }
//! # Ok::<(), fumehood_mail::MessageError>(())
//! ```
//!
//! - Each part is cleaned on its own, in a box of its own.
//! - Nothing vanishes: a part is shown, is an alternative to one that is shown, or is an [`Attachment`].
//! - A message has one budget, which its parts share, and [`limits`] on what is read.
//!
//! There is no I/O and no async here. With its feature `mail`, `fumehood-runtime` schedules the work for
//! an async service. None of this crate is trusted: all markup comes from `fumehood-core`.
//!
//! | Module | Job |
//! |---|---|
//! | `raw`, `message`, `attachment`, `headers`, `context` | What a caller holds |
//! | `queue` | Which part is cleaned next, and with what share of the budget |
//! | `pictures`, `embedded` | The URLs of inline pictures, and their bytes where there is no server |
//! | `structure`, `roles` | Cuts a message into parts, and decides which are shown |
//! | `part` | One part that holds no others |
//! | `fields`, `words`, `transfer`, `charset` | Hand headers and bodies to the libraries that decode them |
//! | `limits`, `error` | What is too much, and how that is said |

#![forbid(unsafe_code)]

mod attachment;
mod charset;
mod context;
mod embedded;
mod error;
mod fields;
mod headers;
pub mod limits;
mod message;
mod part;
mod pictures;
mod queue;
mod raw;
mod roles;
mod structure;
mod transfer;
mod words;

pub use attachment::Attachment;
pub use context::MessageContext;
pub use error::{MessageError, PartRefusal};
pub use fumehood_core::{
    Budget, Context, ContextError, MailKind, Policy, SanitizedHtml, Sanitizer,
};
pub use headers::{Address, Headers};
pub use message::Message;
#[doc(hidden)]
pub use queue::{PartBody, PartQueue};
pub use raw::{RawMessage, clean};
