//! Answers a request: each task for each context, until one fails.

use std::{
    io::{self, Write},
    mem,
};

use super::{allocator, engine::Engine, exercise, load::load};
use crate::{
    limits::MAX_WARNINGS,
    protocol::{
        Failure, Mode, Room, Setup, Summary,
        frame::{self, Tag},
    },
};

enum Stop {
    Failed(Failure),
    ParentGone(io::Error),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::ParentGone(error)
    }
}

/// Not generic over its output, so that a spare's rehearsal runs the very code that its request will.
pub(super) fn answer(
    engine: &Engine,
    setup: &Setup,
    request: Vec<u8>,
    mut output: &mut dyn Write,
) -> io::Result<()> {
    let ending = match run(engine, setup, request, &mut output) {
        Ok(summary) => Ok(summary),
        Err(Stop::Failed(failure)) => Err(failure),
        Err(Stop::ParentGone(error)) => return Err(error),
    };
    frame::write_json(&mut output, Tag::End, &ending)?;
    output.flush()
}

fn run(
    engine: &Engine,
    setup: &Setup,
    request: Vec<u8>,
    output: &mut impl Write,
) -> Result<Summary, Stop> {
    let (request, mut contexts) = load(request)?;
    if request.mode == Mode::Check {
        exercise::check(engine, setup.terms.max_heap_bytes)?;
    }
    let templates: Vec<_> = (request.tasks.into_iter())
        .map(|task| engine.prepare(task))
        .collect();
    let (mut room, mut summary, mut outputs) = (Room::default(), Summary::default(), 0);

    for index in 0..request.contexts {
        // The parent must know how far we got, should the next step be the death of us.
        output.flush()?;
        let context = contexts.load_next()?;
        if index == 0 {
            frame::write(output, Tag::Loaded, &[])?;
        }
        room.open_context(request.max_output_bytes);
        for template in &templates {
            output.flush()?;
            let rendered = match request.mode {
                Mode::Render | Mode::Check => template.render(&context, room.bytes())?,
                Mode::Validate => template.validate()?,
            };
            room.take(rendered.text.len());
            frame::write(output, Tag::Output, rendered.text.as_bytes())?;

            let kept = (rendered.missing.len()).min(MAX_WARNINGS - summary.warnings.len());
            summary.omitted_warnings += rendered.missing.len() - kept;
            let warnings = rendered.missing.into_iter().take(kept);
            summary
                .warnings
                .extend(warnings.map(|missing| (outputs, missing)));
            outputs += 1;
        }
        // The process ends with the reply, which need not wait for these to be freed.
        if index + 1 == request.contexts {
            mem::forget((context, templates));
            break;
        }
    }
    summary.peak_heap_bytes = allocator::peak_bytes();
    Ok(summary)
}
