//! Why a message, or one part of it, is not shown.

use fumehood_core::Refusal;

use crate::limits::{
    DEPTH_MAX, HEADER_MAX_BYTES, HEADER_STEPS_MAX, MESSAGE_MAX_BYTES, PARTS_MAX, SHOWN_HTML_MAX,
    SHOWN_MAX,
};

/// Why a message was not read. The text leaves the message's own words out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MessageError {
    /// It does not start with a header.
    #[error("not a mail message: it does not start with headers such as From or Content-Type")]
    NotAMessage,
    /// It was saved with the line ends of old Macs.
    #[error("the message's lines end in a bare CR; they must end in LF or CRLF")]
    BareCarriageReturns,
    /// See [`MESSAGE_MAX_BYTES`].
    #[error("the message is longer than the limit of {MESSAGE_MAX_BYTES} bytes")]
    TooLarge,
    /// See [`DEPTH_MAX`].
    #[error("the message's parts are nested deeper than the limit of {DEPTH_MAX}")]
    TooDeep,
    /// See [`PARTS_MAX`].
    #[error("the message has more than the limit of {PARTS_MAX} parts")]
    TooManyParts,
    /// See [`HEADER_MAX_BYTES`].
    #[error("a header of the message is longer than the limit of {HEADER_MAX_BYTES} bytes")]
    HeaderTooLong,
    /// See [`HEADER_STEPS_MAX`].
    #[error("decoding the message's headers passed the limit of {HEADER_STEPS_MAX} steps")]
    HeadersTooCostly,
}

/// Why a part that was to be shown is an [`Attachment`](crate::Attachment) instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PartRefusal {
    /// Its text is longer than the budget admits, alone or with the parts before it.
    #[error("it has more text than the limit on input, which is 2 MiB by default")]
    TooLarge,
    /// Cleaning it ran out of budget.
    #[error("cleaning it passed its share of the message's budget")]
    TooSlow,
    /// See [`SHOWN_MAX`] and [`SHOWN_HTML_MAX`].
    #[error("a message shows at most {SHOWN_MAX} parts, and {SHOWN_HTML_MAX} of them in HTML")]
    TooMany,
    /// It is an enclosed message that passed a limit on reading one.
    #[error(transparent)]
    Unreadable(MessageError),
    /// See [`Refusal::Bug`].
    #[error("{}", Refusal::Bug)]
    Bug,
}

impl From<Refusal> for PartRefusal {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::TooLarge { .. } => Self::TooLarge,
            Refusal::TooSlow { .. } => Self::TooSlow,
            _ => Self::Bug,
        }
    }
}
