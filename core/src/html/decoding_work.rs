//! Decoding and escaping one value or one raw text cannot be interrupted, so what that may cost is
//! counted from the source beforehand.

use memchr::memchr_iter;

use super::{Attribute, Spelling};
use crate::budget::{Meter, Stop};

/// The bytes that may have to be respelled, and about how many nanoseconds each can take (the
/// `in_place` benchmark). `0xA0` ends a no-break space.
#[rustfmt::skip]
const WORK_BY_BYTE: [(u8, usize); 7] =
    [(b'&', 192), (b'"', 32), (b'<', 32), (b'>', 32), (b'\r', 32), (0, 32), (0xA0, 32)];

/// Up to this length, a guess by the length is cheaper than a count.
const UNCOUNTED_BYTES: usize = 512;
const WORK_PER_UNCOUNTED_BYTE: usize = 16;

/// About how many nanoseconds `source` takes at worst.
pub(crate) fn decoding_work(source: &[u8]) -> usize {
    let work_of = |(byte, work)| memchr_iter(byte, source).count().saturating_mul(work);
    WORK_BY_BYTE
        .into_iter()
        .map(work_of)
        .fold(0, usize::saturating_add)
}

#[inline]
pub(crate) fn pay_for_decoding(source: &str, meter: &Meter<'_>) -> Result<(), Stop> {
    if source.len() <= UNCOUNTED_BYTES {
        return meter.work(WORK_PER_UNCOUNTED_BYTE * source.len());
    }
    meter.work(decoding_work(source.as_bytes()))
}

/// Pays for those of a tag's `attributes` that have yet to be decoded.
pub(super) fn pay_for_values(attributes: &[Attribute<'_>], meter: &Meter<'_>) -> Result<(), Stop> {
    (attributes.iter())
        .filter(|attribute| attribute.spelling == Spelling::Source)
        .try_for_each(|attribute| pay_for_decoding(attribute.text, meter))
}
