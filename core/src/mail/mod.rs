//! What a mail needs before it is filtered. The filter trusts none of it.

mod head;
mod markers;
mod plain_text;
mod quotes;
mod repairs;

pub(crate) use head::HeadKeeper;
pub use plain_text::{TextFormat, plain_text_to_html};
pub(crate) use quotes::QuoteMarker;
pub(crate) use repairs::MailRepairer;
