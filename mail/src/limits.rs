//! The limits on one message. Each is well above what mail programs write and mail services accept.

/// The length of a message, attachments included: 64 MiB.
pub const MESSAGE_MAX_BYTES: usize = 64 << 20;
/// Multiparts and enclosed messages within one another.
pub const DEPTH_MAX: usize = 64;
/// Parts of every kind.
pub const PARTS_MAX: usize = 2000;
/// The header of a message or of one part: 512 KiB.
pub const HEADER_MAX_BYTES: usize = 512 << 10;
/// The steps that decoding all header fields may take, each of about a nanosecond. That is enough for
/// ten thousand recipients.
pub const HEADER_STEPS_MAX: usize = 40_000_000;

/// The parts that are shown. Further ones are attachments.
pub const SHOWN_MAX: usize = 256;
/// Those of them that are HTML. A browser's cost is bounded for each, and so grows with their number.
pub const SHOWN_HTML_MAX: usize = 64;
/// The pictures that are written into the markup, in Base64 and counting every repeat: 32 MiB, or half
/// as much again as the message if that is more.
pub const EMBEDDED_MAX_BYTES: usize = 32 << 20;
