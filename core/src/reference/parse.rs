//! Runs the real html5ever over a body, as ammonia does, and stops at the first token past a limit.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use html5ever::buffer_queue::BufferQueue;
use html5ever::interface::{TreeSink, create_element};
use html5ever::tokenizer::{
    Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use html5ever::{QualName, TokenizerResult, local_name, ns};

use super::chunks::Chunks;
use super::sink::Sink;
use super::tree::Tree;
use crate::markup::{Dialect, Name};
use crate::meter::{Meter, Stop};
use crate::policy::Rules;

/// The tokenizer alone can be slow: it compares each attribute with all before it in the tag.
const CHUNK_BYTES: usize = 256;

pub(crate) struct Parsed {
    pub(crate) tree: Tree,
    /// About how long ammonia would take to walk it.
    pub(super) walk_time: Duration,
}

/// `owed` is passed on to [`Meter::check_clock_owing`].
pub(crate) fn parse(
    input: &str,
    rules: &Rules,
    dialect: &Dialect<'_>,
    meter: &mut Meter<'_>,
    owed: impl Fn(Duration) -> Duration,
) -> Result<Parsed, Stop> {
    meter.start_pass();
    let sink = Sink::new(rules);
    let context = create_element(
        &sink,
        QualName::new(None, ns!(html), local_name!("div")),
        Vec::new(),
    );
    let options = TreeBuilderOpts {
        scripting_enabled: dialect.has_scripting(),
        ..TreeBuilderOpts::default()
    };
    let builder = TreeBuilder::new_for_fragment(sink, context, None, options);
    let gate = Gate {
        builder,
        rules,
        dialect,
        meter: meter.into(),
        owed: &owed,
        status: Ok(()).into(),
    };
    let tokenizer = Tokenizer::new(gate, TokenizerOpts::default());

    let (queue, mut chunks) = (BufferQueue::default(), Chunks::new(input));
    while let Some(chunk) = chunks.next(CHUNK_BYTES) {
        queue.push_back((*chunk).into());
        // It pauses after each script and each declared encoding.
        while !matches!(tokenizer.feed(&queue), TokenizerResult::Done) {}
        tokenizer.sink.check(true);
        tokenizer.sink.status.get()?;
    }
    tokenizer.end();
    tokenizer.sink.status.get()?;
    let Sink { tree, weight, .. } = tokenizer.sink.builder.sink;
    Ok(Parsed {
        tree: tree.into_inner(),
        walk_time: weight.into_inner().walk_time(),
    })
}

type Handle<'p> = <Sink<'p> as TreeSink>::Handle;

/// Stands between the tokenizer and the tree builder, and lets nothing through after a stop.
struct Gate<'a, 'm> {
    builder: TreeBuilder<Handle<'a>, Sink<'a>>,
    rules: &'a Rules,
    dialect: &'a Dialect<'a>,
    meter: RefCell<&'a mut Meter<'m>>,
    owed: &'a dyn Fn(Duration) -> Duration,
    status: Cell<Result<(), Stop>>,
}

impl Gate<'_, '_> {
    fn check(&self, clock_too: bool) {
        let mut meter = self.meter.borrow_mut();
        self.status.set(self.status.get().and_then(|()| {
            self.builder.sink.weight.borrow_mut().check(&mut meter)?;
            if clock_too {
                meter.check_clock_owing(self.owed)
            } else {
                Ok(())
            }
        }));
    }

    fn ends_at_once(&self, tag: &Tag) -> bool {
        let element = self.rules.element(Name::new(&tag.name));
        tag.kind == TagKind::StartTag
            && self
                .dialect
                .ends_at_once(&element.name, element.kind, tag.self_closing)
    }
}

impl<'a> TokenSink for Gate<'a, '_> {
    type Handle = Handle<'a>;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Self::Handle> {
        if self.status.get().is_err() {
            return TokenSinkResult::Continue;
        }
        // One tag can be compared with thousands, attribute by attribute. Text costs what it weighs.
        let is_tag = matches!(token, Token::TagToken(_));
        let result = match token {
            Token::TagToken(tag) if self.ends_at_once(&tag) => {
                let start = Tag {
                    self_closing: false,
                    ..tag
                };
                let end = Tag {
                    kind: TagKind::EndTag,
                    attrs: Vec::new(),
                    ..start.clone()
                };
                for tag in [start, end] {
                    // Ignoring the answer keeps the tokenizer out of raw text.
                    _ = self.builder.process_token(Token::TagToken(tag), line);
                }
                TokenSinkResult::Continue
            }
            token => self.builder.process_token(token, line),
        };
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
