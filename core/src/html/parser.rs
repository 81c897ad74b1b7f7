//! Feeds the tokenizer's tokens to the tree builder, with one sink and if need be with the other.

use super::decoding_work::pay_for_decoding;
use super::linear::{Halt, LinearPass};
use super::name::Names;
use super::sink::TreeSink;
use super::tokenizer::{Switch, TokenKind, Tokenizer};
use super::tree::Tree;
use super::tree_builder::TreeBuilder;
use super::{Dialect, RawText, TextKind, Visitor, decode, escape_text, tag};
use crate::budget::{Meter, Stop};

/// How many tokens and attributes are read between two reports to the meter.
const TOKENS_PER_REPORT: usize = 64;

/// Which sink a parse starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FirstTry {
    LinearPass,
    Tree,
}

impl FirstTry {
    /// For another parse of the same input. A linear pass that has declined would do so again.
    pub(crate) fn again(self, meter: &Meter<'_>) -> Self {
        if meter.used_tree() { Self::Tree } else { self }
    }
}

pub(crate) struct Parser<'i> {
    pub(crate) input: &'i str,
    pub(crate) dialect: Dialect<'i>,
    pub(crate) meter: &'i Meter<'i>,
}

struct Built<'i, S> {
    sink: S,
    names: Names<'i>,
}

impl<'i> Parser<'i> {
    /// Gives the events of the input to a visitor, and returns that. If the linear pass declines
    /// halfway, its visitor is dropped and a new one gets the whole tree.
    pub(crate) fn parse<V: Visitor>(
        &self,
        first_try: FirstTry,
        new_visitor: impl Fn() -> V,
    ) -> Result<V, Stop> {
        let mut visitor = new_visitor();
        self.parse_into(&mut visitor, first_try, new_visitor)?;
        Ok(visitor)
    }

    /// The same for a visitor that is too large to be moved about.
    pub(crate) fn parse_into<V: Visitor>(
        &self,
        visitor: &mut V,
        first_try: FirstTry,
        new_visitor: impl FnOnce() -> V,
    ) -> Result<(), Stop> {
        if first_try == FirstTry::LinearPass {
            self.meter.start_pass();
            match self.build(LinearPass(visitor)) {
                Ok(_) => return Ok(()),
                Err(Halt::Stopped(stop)) => return Err(stop),
                Err(Halt::Declined) => *visitor = new_visitor(),
            }
        }
        self.parse_by_tree(visitor)
    }

    /// The same for a visitor that cannot start again.
    pub(crate) fn parse_by_tree(&self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        self.meter.start_pass();
        self.meter.note_tree();
        self.parse_within_pass(visitor)
    }

    /// The same for a piece of markup that another parse has come upon.
    pub(crate) fn parse_within_pass(&self, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let built = self.build_tree()?;
        built.sink.visit(&built.names, visitor)
    }

    /// Not generic, so that every visitor shares one copy of the code.
    fn build_tree(&self) -> Result<Built<'i, Tree<'i>>, Stop> {
        self.build(Tree::new(self.input, self.meter))
    }

    #[inline(never)]
    #[cfg_attr(small_build, optimize(speed))]
    fn build<S: TreeSink>(&self, sink: S) -> Result<Built<'i, S>, S::Error> {
        self.meter.work_on_bytes(self.input.len())?;
        let mut tokenizer = Tokenizer::new(self.input, self.meter);
        let mut builder = TreeBuilder::new(self.input, &self.dialect, self.meter, sink);
        let mut tokens = 0;
        loop {
            match tokenizer.peek() {
                TokenKind::Text => builder.text(tokenizer.text())?,
                TokenKind::StartTag => tokens += self.start_tag(&mut tokenizer, &mut builder)?,
                TokenKind::EndTag => {
                    if let Some(name) = tokenizer.end_tag(builder.current_name()) {
                        builder.end_tag(name)?;
                    }
                }
                TokenKind::Other => other_token(&mut tokenizer, &mut builder, self)?,
                TokenKind::EndOfInput => {
                    let names = tokenizer.finish()?;
                    let sink = builder.finish()?;
                    return Ok(Built { sink, names });
                }
            }
            tokens += 1;
            if tokens >= TOKENS_PER_REPORT {
                self.meter.work_on_parsing(std::mem::take(&mut tokens))?;
            }
        }
    }

    /// Returns how many attributes it read.
    #[inline(always)]
    fn start_tag<S: TreeSink>(
        &self,
        tokenizer: &mut Tokenizer<'i>,
        builder: &mut TreeBuilder<'i, S>,
    ) -> Result<usize, S::Error> {
        let Some(mut token) = tokenizer.start_tag() else {
            return Ok(0);
        };
        let (name, attributes) = (token.tag.name, token.tag.attributes.len());
        let ends_at_once = self.dialect.ends_at_once(name, token.self_closing);
        token.self_closing &= !ends_at_once;
        match (builder.start_tag(&token)?, ends_at_once) {
            (Switch::None, false) => {}
            (Switch::RawText(_), true) => builder.end_raw_text(),
            (_, true) => builder.end_tag_by_the_rules(name)?,
            (Switch::SkipNewline, false) => tokenizer.skip_newline(),
            (Switch::SkipByteOrderMark, false) => tokenizer.skip_byte_order_mark(),
            (Switch::RawText(kind), false) => {
                if name == tag::textarea {
                    tokenizer.skip_newline();
                }
                let source = tokenizer.raw_text(name);
                // Nearly every script goes unread, and pages are full of them.
                if name == tag::script {
                    self.meter.work_per_byte(2, source.len())?;
                } else {
                    pay_for_decoding(source, self.meter)?;
                }
                builder.raw_text(RawText { source, kind })?;
                builder.end_raw_text();
            }
            (Switch::Plaintext, false) => {
                let source = tokenizer.plaintext();
                pay_for_decoding(source, self.meter)?;
                characters(&decode(source, TextKind::RawText), builder)?;
            }
        }
        Ok(attributes)
    }
}

/// The rare tokens: NUL, CDATA sections, comments and doctypes.
#[inline(never)]
fn other_token<'i, S: TreeSink>(
    tokenizer: &mut Tokenizer<'i>,
    builder: &mut TreeBuilder<'i, S>,
    Parser { dialect, meter, .. }: &Parser<'_>,
) -> Result<(), S::Error> {
    if tokenizer.skip_null() {
        builder.null()
    } else if builder.is_in_foreign_element()
        && let Some(section) = tokenizer.cdata_section()
    {
        pay_for_decoding(section, meter)?;
        for (index, source) in section.split('\0').enumerate() {
            if index > 0 {
                meter.work_on_tokens(1)?;
                builder.null()?;
            }
            characters(&decode(source, TextKind::RawText), builder)?;
        }
        Ok(())
    } else if let Some(source) = tokenizer.comment_or_doctype() {
        builder.comment(dialect.keeps_comments().then_some(source))
    } else {
        Ok(())
    }
}

/// Text that has been decoded, and has yet to be escaped.
#[inline(never)]
fn characters<S: TreeSink>(text: &str, builder: &mut TreeBuilder<'_, S>) -> Result<(), S::Error> {
    let mut escaped = String::new();
    escape_text(text, |piece| escaped.push_str(piece));
    if escaped.is_empty() {
        return Ok(());
    }
    builder.text(&escaped)
}
