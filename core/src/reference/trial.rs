//! A trial run of html5ever that keeps no tree, and stops at the first token past a limit.

use std::cell::Cell;
use std::time::Duration;

use html5ever::buffer_queue::BufferQueue;
use html5ever::interface::{TreeSink, create_element};
use html5ever::tokenizer::{Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{QualName, TokenizerResult, local_name, ns};

use super::chunks::Chunks;
use super::sink::Scales;
use crate::budget::{Meter, Stop};
use crate::policy::{Rules, Settings};

/// The tokenizer alone can be slow: it compares each attribute with all before it in the tag.
const CHUNK_BYTES: usize = 256;

/// Returns about how long ammonia will take to parse `input` and walk its tree.
pub(super) fn weigh(
    input: &str,
    rules: &Rules,
    settings: &dyn Settings,
    meter: &Meter<'_>,
) -> Result<Duration, Stop> {
    meter.start_pass();
    let scales = Scales::new(rules, settings);
    let context = QualName::new(None, ns!(html), local_name!("div"));
    let context = create_element(&scales, context, Vec::new());
    let gate = Gate {
        builder: TreeBuilder::new_for_fragment(scales, context, None, TreeBuilderOpts::default()),
        meter,
        started: meter.elapsed(),
        status: Ok(()).into(),
    };
    let tokenizer = Tokenizer::new(gate, TokenizerOpts::default());
    let gate = &tokenizer.sink;

    let (queue, mut chunks) = (BufferQueue::default(), Chunks::new(input));
    while let Some(chunk) = chunks.next(CHUNK_BYTES) {
        queue.push_back((*chunk).into());
        // It pauses after each script and each declared encoding.
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        gate.check(true);
        gate.status.get()?;
    }
    tokenizer.end();
    gate.status.get()?;
    Ok(
        meter.elapsed().saturating_sub(gate.started)
            + gate.builder.sink.weight.borrow().walk_time(),
    )
}

type Handle<'p> = <Scales<'p> as TreeSink>::Handle;

/// Stands between the tokenizer and the tree builder, and lets nothing through after a stop.
struct Gate<'a> {
    builder: TreeBuilder<Handle<'a>, Scales<'a>>,
    meter: &'a Meter<'a>,
    started: Duration,
    status: Cell<Result<(), Stop>>,
}

impl Gate<'_> {
    fn check(&self, clock_too: bool) {
        self.status.set(self.status.get().and_then(|()| {
            self.builder.sink.check(self.meter)?;
            if !clock_too {
                return Ok(());
            }
            // ammonia will have to repeat this parse, so each moment of it counts twice.
            (self.meter).check_clock_owing(|elapsed| elapsed.saturating_sub(self.started))
        }));
    }
}

impl<'a> TokenSink for Gate<'a> {
    type Handle = Handle<'a>;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Self::Handle> {
        if self.status.get().is_err() {
            return TokenSinkResult::Continue;
        }
        // One tag can be compared with thousands, attribute by attribute. Text costs what it weighs.
        let is_tag = matches!(token, Token::TagToken(_));
        let result = self.builder.process_token(token, line);
        self.check(is_tag);
        result
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}
