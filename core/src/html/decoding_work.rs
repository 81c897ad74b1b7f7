//! Decoding and escaping one value or one raw text cannot be interrupted, so what that may cost is
//! counted from the source beforehand.

use std::time::Duration;

use memchr::memchr_iter;

use crate::budget::{Meter, Stop};

/// The bytes that may have to be respelled, and about how many nanoseconds each can take (the
/// `in_place` benchmark). `0xA0` ends a no-break space.
#[rustfmt::skip]
const WORK_BY_BYTE: [(u8, usize); 7] =
    [(b'&', 256), (b'"', 32), (b'<', 32), (b'>', 32), (b'\r', 32), (0, 32), (0xA0, 32)];

/// A source up to this length takes a few milliseconds at worst, and is not worth counting.
const UNANNOUNCED_BYTES: usize = 64 << 10;

/// About how many nanoseconds `source` takes at worst.
pub(crate) fn decoding_work(source: &[u8]) -> usize {
    let work_of = |(byte, work)| memchr_iter(byte, source).count().saturating_mul(work);
    WORK_BY_BYTE
        .into_iter()
        .map(work_of)
        .fold(0, usize::saturating_add)
}

/// Gives the checkpoint its say before a long `source` is decoded.
#[inline]
pub(super) fn announce_decoding(source: &[u8], meter: &Meter<'_>) -> Result<(), Stop> {
    if source.len() <= UNANNOUNCED_BYTES || !meter.has_checkpoint() {
        return Ok(());
    }
    meter.announce(Duration::from_nanos(decoding_work(source) as u64))
}
