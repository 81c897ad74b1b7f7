//! Mail: its repairs, the box that confines its styles, and its remote content.
//!
//! | Module | Job |
//! |---|---|
//! | [`repairs`], [`marker`], [`links`] | Stages before the filter |
//! | [`lines`], [`markers`], [`phrases`], [`quotes`] | A body's lines, the signs that programs leave in them, and which are quoted |
//! | [`images`], [`wingdings`] | What the repairs know of pictures, and of Outlook's smileys |
//! | [`head`] | Sets sheets aside while the article's repairs run |
//! | [`box_filter`] | The filter for a box, with its [`scope`], [`styles`], [`style_memo`], [`page`] and [`matches`](mod@matches) |
//! | [`remote`] | Blocks and counts what would load |
//! | [`plain_text`] | `text/plain` as markup |
//!
//! The box itself, and the CSS that may stay in it, are the gate's.

mod box_filter;
mod head;
mod images;
mod lines;
mod links;
mod marker;
mod markers;
mod matches;
mod page;
mod phrases;
mod plain_text;
mod quotes;
mod remote;
mod repairs;
mod scope;
mod style_memo;
mod styles;
mod wingdings;

pub(crate) use box_filter::BoxFilter;
pub(crate) use head::HeadKeeper;
pub use images::is_inflated_image;
pub(crate) use links::LinkMarker;
pub(crate) use marker::{Marker, Marking};
pub use plain_text::{TextFormat, plain_text_to_html};
pub(crate) use remote::RemoteContent;
pub(crate) use repairs::MailRepairer;
pub(crate) use scope::BoxScope;
pub(crate) use styles::BoxSettings;
