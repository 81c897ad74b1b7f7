//! The reference engine: ammonia itself, held to the budget.
//!
//! ammonia parses, walks its tree and writes. The parse stops when its reader fails and the writing
//! when its writer does, but nothing stops the walk. So its parser first has a [`trial`] run, into
//! a [`sink`] that adds up the [`weight`] of the tree, and ammonia gets
//! only a body whose tree is within bounds. [`chunks`] cuts the input so that the clock is looked
//! at often, and [`builder`] turns a policy into ammonia's settings. Its output is
//! [replayed](replay) to the gate.

mod builder;
mod chunks;
mod replay;
mod sink;
mod trial;
mod weight;

use std::io;

use builder::Configured;
use chunks::Chunks;

use crate::budget::{Meter, Stop};
use crate::filter::{Gated, Mender};
use crate::policy::AttributeFilter;

/// Between two writes, ammonia's serializer may search the whole of a text node.
const WRITES_PER_CLOCK_CHECK: usize = 32;

pub(crate) fn sanitize<'a>(
    input: &str,
    settings: &'a AttributeFilter<'a>,
    mender: &mut Mender<'a, Gated<'a>>,
    meter: &Meter<'_>,
) -> Result<(), Stop> {
    meter.note_reference();
    if !meter.is_idle() {
        meter.announce(trial::weigh(input, settings.rules, settings, meter)?)?;
    }
    let mut reader = Reader {
        chunks: Chunks::new(input),
        meter,
    };
    let document = Configured::new(settings, meter)
        .clean(&mut reader)
        .map_err(|error| stop_in(&error))?;
    let mut writer = Writer {
        bytes: Vec::new(),
        writes: 0,
        meter,
    };
    document
        .write_to(&mut writer)
        .map_err(|error| stop_in(&error))?;
    let html = String::from_utf8(writer.bytes).expect("html5ever writes UTF-8");
    replay::replay(&html, settings, mender)
}

fn stop_in(error: &io::Error) -> Stop {
    let stop = error.get_ref().and_then(|inner| inner.downcast_ref());
    *stop.expect("ammonia fails only when its reader or writer does")
}

struct Reader<'a> {
    chunks: Chunks<'a>,
    meter: &'a Meter<'a>,
}

impl io::Read for Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.meter.check_clock().map_err(io::Error::other)?;
        let chunk = self.chunks.next(buffer.len()).unwrap_or_default();
        chunk.as_bytes().read(buffer)
    }
}

struct Writer<'a> {
    bytes: Vec<u8>,
    writes: usize,
    meter: &'a Meter<'a>,
}

impl io::Write for Writer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.meter
            .check_output(self.bytes.len() + bytes.len())
            .map_err(io::Error::other)?;
        self.writes += 1;
        if self.writes.is_multiple_of(WRITES_PER_CLOCK_CHECK) {
            self.meter.check_clock().map_err(io::Error::other)?;
        }
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
