//! What has been written for each `style` attribute, since mail repeats most of them.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;

use crate::budget::Stop;
use crate::filter::{Gated, Mender};
use crate::hashing::FastState;

/// Past this, it starts afresh.
const TEXT_MAX_BYTES: usize = 256 << 10;

pub(super) struct StyleMemo {
    /// Each style as it was sent, and then as it is written.
    text: String,
    entries: HashTable<Entry>,
    hasher: FastState,
    next_id: StyleId,
}

struct Entry {
    sent: Range<usize>,
    /// What is written follows what was sent.
    written_end: usize,
    id: StyleId,
}

/// Two styles of one body that have the same id are written alike.
#[derive(Clone, Copy)]
pub(super) struct StyleId(usize);

impl StyleMemo {
    pub(super) fn new(input_bytes: usize) -> Self {
        let bytes = (input_bytes / 4).min(TEXT_MAX_BYTES);
        Self {
            text: String::with_capacity(bytes),
            entries: HashTable::with_capacity(bytes / 128),
            hasher: FastState::default(),
            next_id: StyleId(0),
        }
    }

    /// What to write for `style`. If it is new, `write` appends that, and tells whether it has a URL.
    pub(super) fn written(
        &mut self,
        style: &str,
        write: impl FnOnce(&mut String) -> Result<bool, Stop>,
    ) -> Result<(&str, Option<StyleId>), Stop> {
        let Self {
            text,
            entries,
            hasher,
            next_id,
        } = self;
        let hash = hasher.hash_one(style);
        if let Some(known) = entries.find(hash, |own| text[own.sent.clone()] == *style) {
            return Ok((&text[known.sent.end..known.written_end], Some(known.id)));
        } else if text.len() > TEXT_MAX_BYTES {
            text.clear();
            entries.clear();
        }
        let sent = text.len()..text.len() + style.len();
        text.push_str(style);
        // A URL has to be counted each time that it occurs.
        if write(text)? {
            return Ok((&text[sent.end..], None));
        }
        let (written, id) = (&text[sent.end..], *next_id);
        next_id.0 += 1;
        let entry = Entry {
            sent,
            written_end: text.len(),
            id,
        };
        entries.insert_unique(hash, entry, |own| hasher.hash_one(&text[own.sent.clone()]));
        Ok((written, Some(id)))
    }
}

/// For each [`StyleId`], the number under which the gate repeats that style without reading it again. They
/// hold for one writer.
#[derive(Default)]
pub(super) struct StyleNumbers(Vec<Option<usize>>);

impl StyleNumbers {
    /// Has `write` write one start tag, whose style has this `id`.
    #[inline]
    pub(super) fn lend<'a, T>(
        &mut self,
        id: Option<StyleId>,
        mender: &mut Mender<'a, Gated<'a>>,
        write: impl FnOnce(&mut Mender<'a, Gated<'a>>) -> T,
    ) -> T {
        let mut unknown = None;
        let number = id.map_or(&mut unknown, |StyleId(id)| {
            if id >= self.0.len() {
                self.0.resize(id + 64, None);
            }
            &mut self.0[id]
        });
        mender.output.values.style_number = *number;
        let written = write(mender);
        *number = mender.output.values.style_number.take();
        written
    }
}
