//! The trusted code of fumehood: it alone says that markup is safe to print in a page.
//!
//! Most programs want `fumehood-core`, which parses and repairs any HTML and then has this crate check
//! the result. This crate knows a tiny language, not HTML: lower-case tags that are all closed,
//! attributes in double quotes, five escapes, and CSS in one spelling. It rejects anything else.
//!
//! ```
//! use fumehood_gate::{Gate, Rejection, Terms};
//!
//! let mut gate = Gate::default();
//! gate.allow_element("a", ["href"])?;
//! assert!(gate.allow_element("script", []).is_err());
//!
//! let verify = |markup| gate.verify(markup, Terms::default(), |_| true);
//! assert!(verify(r#"<a href="/fish?and&amp;chips">Menu</a>"#).is_ok());
//! assert_eq!(verify(r#"<a href="javascript:steal()">Menu</a>"#), Err(Rejection::Url));
//! assert_eq!(verify("</div>"), Err(Rejection::Spelling));
//! # Ok::<(), fumehood_gate::Banned>(())
//! ```
//!
//! A [`Verified`] proves four things, whatever the [`Gate`] was told to allow:
//!
//! | Promise | Meaning | Modules |
//! |---|---|---|
//! | No script | Every name is one that was allowed, and none that runs code can be. | `names`, `bans`, `url`, `css`, `svg` |
//! | No mutation | A browser reads back the tags that were written, and closes nothing of the page. | `nesting` |
//! | No reach | Ids, classes, selectors and loads keep to the [`Terms`]. | `values`, `url`, `css`, `mail_box` |
//! | A bounded page | What costs a browser time or memory is within [`limits`]. | `outline`, `grid`, `long_runs`, `css` |
//!
//! Markup comes in by one of two doors, which apply the same checks. [`Gate::verify`] reads finished
//! markup. A [`Writer`] is given one tag at a time, which saves reading it all again.

#![forbid(unsafe_code)]
#![cfg_attr(small_build, feature(optimize_attribute))]
// Each is on the path of every tag, and shows in the `sanitizer` benchmark.
#![expect(clippy::inline_always)]
// Every error is a `Rejection` or a `Banned` of what was offered.
#![expect(clippy::missing_errors_doc, clippy::must_use_candidate)]
// What is cast is a count within its limit, or an estimate.
#![expect(clippy::cast_possible_truncation, clippy::cast_sign_loss)]
#![expect(clippy::cast_precision_loss)]
// A writer holds a stranger's text, which belongs in no log.
#![expect(missing_debug_implementations, clippy::return_self_not_must_use)]

mod bans;
pub mod css;
mod grid;
pub mod limits;
mod long_runs;
mod mail_box;
mod names;
mod nesting;
mod outline;
mod reader;
mod rejection;
mod spelling;
pub mod svg;
mod url;
mod values;
mod verified;
mod writer;

pub use bans::{Banned, NameKind};
pub use mail_box::{BODY_STAND_IN, HTML_STAND_IN, PageTag, SCOPE_ATTRIBUTE, SheetWriter};
pub use names::{Attribute, Element, Gate};
pub use nesting::{Misfit, Nesting, Shape};
pub use outline::Outline;
pub use rejection::{Check, Rejection};
pub use spelling::{escape_value, unescape};
pub use url::is_raster_image;
pub use values::Terms;
pub use verified::Verified;
pub use writer::{Attributes, StartTag, Writer};
