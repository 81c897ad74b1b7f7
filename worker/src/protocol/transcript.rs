//! The reply, as the parent takes it in: first bounded bytes, then meaning.

use tokio::io::AsyncRead;

use super::{
    broken::{Broken, garbled},
    expected::Expected,
    frame::{Header, Tag},
    reply::{Ending, MAX_ENDING_BYTES, MissingValue},
    room::Room,
};
use crate::{Error, Rendered, Warning, limits::MAX_WARNINGS};

/// What a child has sent so far. It outlives a cancelled read, to say how far the child got.
#[derive(Debug, Default)]
pub(crate) struct Transcript {
    loaded: bool,
    outputs: Vec<Vec<u8>>,
    output_bytes: usize,
    room: Room,
    ending: Vec<u8>,
}

impl Transcript {
    /// Reads up to the `End` frame, and never more than `expected` allows.
    pub(crate) async fn read(
        &mut self,
        child: &mut (impl AsyncRead + Unpin),
        expected: &Expected,
    ) -> Result<(), Broken> {
        loop {
            if expected.opens_context(self.outputs.len()) {
                self.room.open_context(expected.max_output_bytes);
            }
            let header = Header::read(child).await?;
            if header.is(Tag::End) && header.len <= MAX_ENDING_BYTES {
                self.ending = header.read_payload(child).await?;
                return Ok(());
            } else if header.is(Tag::Loaded) && header.len == 0 && !self.loaded {
                self.loaded = true;
            } else if header.is(Tag::Output) && self.has_room_for(header.len, expected) {
                self.output_bytes += header.len;
                self.room.take(header.len);
                self.outputs.push(header.read_payload(child).await?);
            } else {
                return Err(garbled("a reply that is garbled or too long").into());
            }
        }
    }

    fn has_room_for(&self, len: usize, expected: &Expected) -> bool {
        self.loaded
            && len <= self.room.bytes()
            && (expected.entry(self.outputs.len())).is_some_and(|next| len <= next.max_output_bytes)
    }

    /// Whether the child has taken in the whole request, and loaded its first context.
    pub(crate) fn is_loaded(&self) -> bool {
        self.loaded
    }

    /// Says in `error` what the child was last working on.
    pub(crate) fn locate(&self, error: Error, expected: &Expected) -> Error {
        if self.loaded {
            expected.locate(error, self.outputs.len())
        } else {
            error
        }
    }

    /// How much there is to decode.
    pub(crate) fn len_bytes(&self) -> usize {
        self.output_bytes + self.ending.len()
    }

    pub(crate) fn decode(self, expected: &Expected) -> Result<Rendered<Vec<String>>, Error> {
        let ending: Ending =
            serde_json::from_slice(&self.ending).map_err(|_| garbled("a garbled ending"))?;
        let summary =
            ending.map_err(|failure| expected.explain(failure, self.outputs.len(), self.room))?;
        if summary.warnings.len() > MAX_WARNINGS {
            return Err(garbled("too many warnings"));
        }
        let warning = |(index, MissingValue { place, expression }): (usize, _)| {
            let task = expected
                .entry(index)
                .ok_or_else(|| garbled("a stray warning"))?;
            Ok(Warning {
                entry: task.entry,
                context_index: expected.context_index(index),
                include: place.include,
                line: place.line,
                expression,
            })
        };
        Ok(Rendered {
            output: expected.accept(self.outputs)?,
            warnings: summary
                .warnings
                .into_iter()
                .map(warning)
                .collect::<Result<_, Error>>()?,
            omitted_warnings: summary.omitted_warnings,
            peak_heap_bytes: summary.peak_heap_bytes,
        })
    }

    /// Reads and decodes a reply that is all in memory.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn decode_bytes(
        mut bytes: &[u8],
        expected: &Expected,
    ) -> Result<Rendered<Vec<String>>, Broken> {
        use std::task::{Context, Poll, Waker};

        let mut transcript = Self::default();
        let read = std::pin::pin!(transcript.read(&mut bytes, expected))
            .poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(read) = read else {
            unreachable!("a slice never makes its reader wait")
        };
        read?;
        Ok(transcript.decode(expected)?)
    }
}
