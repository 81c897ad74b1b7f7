//! What has been written for each `style` attribute, since mail repeats most of them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

use super::BoxSettings;
use crate::budget::{Meter, Stop};
use crate::hashing::FastState;

/// Past this, it starts afresh.
const TEXT_MAX_BYTES: usize = 256 << 10;

pub(super) struct StyleMemo {
    /// Each style as it was sent, and then as it is written.
    text: String,
    places: HashTable<[Range<usize>; 2]>,
    hasher: FastState,
}

impl StyleMemo {
    pub(super) fn new(input_bytes: usize) -> Self {
        let bytes = (input_bytes / 4).min(TEXT_MAX_BYTES);
        Self {
            text: String::with_capacity(bytes),
            places: HashTable::with_capacity(bytes / 128),
            hasher: FastState::default(),
        }
    }

    /// What to write for `style`.
    pub(super) fn written(
        &mut self,
        style: &str,
        settings: &BoxSettings<'_>,
        meter: &Meter<'_>,
    ) -> Result<&str, Stop> {
        let Self {
            text,
            places,
            hasher,
        } = self;
        let hash = hasher.hash_one(style);
        if let Some([_, written]) = places.find(hash, |[sent, _]| text[sent.clone()] == *style) {
            meter.work_per_byte(super::styles::WORK_PER_BYTE, style.len())?;
            return Ok(&text[written.clone()]);
        } else if text.len() > TEXT_MAX_BYTES {
            text.clear();
            places.clear();
        }
        let start = text.len();
        text.push_str(style);
        let middle = text.len();
        // A URL has to be counted each time that it occurs.
        if !settings.write_style(style, text, meter)? {
            let rehash = |[sent, _]: &[Range<usize>; 2]| hasher.hash_one(&text[sent.clone()]);
            places.insert_unique(hash, [start..middle, middle..text.len()], rehash);
        }
        Ok(&text[middle..])
    }
}
