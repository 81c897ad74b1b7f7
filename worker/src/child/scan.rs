//! Splits a source into tags and tokens.
//!
//! minijinja shows its own only through a feature with no stable interface. This reports no faults
//! and builds no tree; on a source that does not compile it yields nonsense, but it ends.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A variable, filter, test or the like.
    Name,
    /// A word that is an operator or a constant, or the first word of a statement.
    Keyword,
    /// A name after a dot.
    Attribute,
    String,
    Number,
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: &'a str,
    pub(super) offset: usize,
    pub(super) line: usize,
}

impl Token<'_> {
    pub(super) fn end(&self) -> usize {
        self.offset + self.text.len()
    }
}

/// `{{ … }}` or `{% … %}`.
#[derive(Debug)]
pub(super) struct Tag<'a> {
    /// The first word of a `{% … %}`.
    pub(super) statement: Option<&'a str>,
    pub(super) tokens: Vec<Token<'a>>,
}

impl<'a> Tag<'a> {
    /// The text of the token at `index`, or nothing if there is none.
    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The text of the token that is `back` places before `index`.
    pub(super) fn before(&self, index: usize, back: usize) -> &'a str {
        index.checked_sub(back).map_or("", |index| self.text(index))
    }

    pub(super) fn is(&self, index: usize, kind: Kind) -> bool {
        self.tokens
            .get(index)
            .is_some_and(|token| token.kind == kind)
    }

    pub(super) fn names_filter(&self, index: usize) -> bool {
        self.before(index, 1) == "|" || (index == 1 && self.statement == Some("filter"))
    }

    pub(super) fn names_test(&self, index: usize) -> bool {
        let back = if self.before(index, 1) == "not" { 2 } else { 1 };
        self.text(index) != "not"
            && self.before(index, back) == "is"
            && self.is(index - back, Kind::Keyword)
    }

    /// The index after `a.b.c`, which starts at `index`.
    pub(super) fn dotted_end(&self, mut index: usize) -> usize {
        while self.text(index + 1) == "." {
            index += 2;
        }
        (index + 1).min(self.tokens.len())
    }

    /// For the index of each opening bracket, that of its closing one.
    pub(super) fn closing_brackets(&self) -> BTreeMap<usize, usize> {
        let (mut open, mut closes) = (Vec::new(), BTreeMap::new());
        for (index, token) in self.tokens.iter().enumerate() {
            match token.text {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => closes.extend(open.pop().map(|open| (open, index))),
                _ => {}
            }
        }
        closes
    }

    /// The tokens from `start` up to `end`, with nothing between them.
    pub(super) fn joined(&self, start: usize, end: usize) -> String {
        self.tokens[start..end]
            .iter()
            .map(|token| token.text)
            .collect()
    }
}

const KEYWORDS: &[&str] = &[
    "and", "or", "not", "in", "is", "if", "else", "true", "false", "none", "True", "False", "None",
];

pub(super) fn tags(source: &str) -> impl Iterator<Item = Tag<'_>> {
    let mut scanner = Scanner {
        source,
        offset: 0,
        line: 1,
    };
    std::iter::from_fn(move || scanner.next_tag())
}

struct Scanner<'a> {
    source: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    fn take(&mut self, len: usize) -> &'a str {
        let taken = &self.rest()[..len];
        self.offset += len;
        self.line += taken.matches('\n').count();
        taken
    }

    fn skip_past(&mut self, text: &str) -> Option<()> {
        self.take(self.rest().find(text)? + text.len());
        Some(())
    }

    fn next_tag(&mut self) -> Option<Tag<'a>> {
        loop {
            self.skip_past("{")?;
            match self.rest().bytes().next()? {
                b'#' => {
                    self.take(1);
                    self.skip_past("#}")?;
                }
                b'{' => return Some(self.tag("}}")),
                b'%' => {
                    let tag = self.tag("%}");
                    if tag.statement != Some("raw") {
                        return Some(tag);
                    }
                    self.skip_raw()?;
                }
                _ => {}
            }
        }
    }

    fn skip_raw(&mut self) -> Option<()> {
        loop {
            self.skip_past("{%")?;
            let rest = without_sign(self.rest())
                .trim_start()
                .strip_prefix("endraw");
            if rest.is_some_and(|rest| without_sign(rest.trim_start()).starts_with("%}")) {
                return Some(());
            }
        }
    }

    fn tag(&mut self, close: &str) -> Tag<'a> {
        self.take(self.rest().len() - without_sign(&self.rest()[1..]).len());
        let (mut tokens, mut depth) = (Vec::<Token<'a>>::new(), 0_usize);
        let is_statement = close == "%}";
        loop {
            self.take(self.rest().len() - self.rest().trim_start().len());
            let rest = self.rest();
            let Some(first) = rest.chars().next() else {
                break;
            };
            // In `{{ {'a': {}} }}`, the first `}}` closes two maps.
            if depth == 0 && without_sign(rest).starts_with(close) {
                self.skip_past(close);
                break;
            }
            let (mut kind, len) = measure(rest, first);
            let (offset, line, text) = (self.offset, self.line, self.take(len));
            match text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                _ if kind != Kind::Name => {}
                _ if tokens.last().is_some_and(|last| last.text == ".") => kind = Kind::Attribute,
                _ if KEYWORDS.contains(&text) || (is_statement && tokens.is_empty()) => {
                    kind = Kind::Keyword;
                }
                _ => {}
            }
            tokens.push(Token {
                kind,
                text,
                offset,
                line,
            });
        }
        let statement = tokens
            .first()
            .filter(|_| is_statement)
            .map(|first| first.text);
        Tag { statement, tokens }
    }
}

/// Passes over the `-` or `+` that controls the whitespace around a tag.
fn without_sign(text: &str) -> &str {
    text.strip_prefix(['-', '+']).unwrap_or(text)
}

/// The kind and length of the token that `text` starts with.
fn measure(text: &str, first: char) -> (Kind, usize) {
    let in_word = |c: char| c == '_' || c.is_ascii_alphanumeric() || !c.is_ascii();
    match first {
        '"' | '\'' => {
            let mut escaped = false;
            let close = text[1..].find(|c| {
                let closes = c == first && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            });
            (Kind::String, close.map_or(text.len(), |at| at + 2))
        }
        _ if in_word(first) => {
            let len = text.find(|c| !in_word(c)).unwrap_or(text.len());
            // `1.` is a number, and what follows it no attribute.
            let has_dot =
                (text[len..].strip_prefix('.')).is_some_and(|rest| !rest.starts_with(in_word));
            if first.is_ascii_digit() {
                (Kind::Number, len + usize::from(has_dot))
            } else {
                (Kind::Name, len)
            }
        }
        '=' | '!' | '<' | '>' if text[1..].starts_with('=') => (Kind::Mark, 2),
        _ => (Kind::Mark, 1),
    }
}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use minijinja::{Environment, ErrorKind};
    use proptest::prelude::*;

    const PIECES: &[&str] = &[
        "{{ 1|f }}",
        "{{-",
        "{{",
        "}}",
        "+}}",
        "{#",
        "#}",
        "{% raw %}",
        "{%- endraw +%}",
        "{",
        "}",
        "{%",
        "'",
        "\"",
        "\\",
        "1|f",
        "\n",
        "é",
        "{{ '",
        "' }}",
        "{{ {1: {}} ~ ",
        "{{ 1 }}",
    ];

    proptest! {
        #![proptest_config(proptest_config(20_000))]

        #[test]
        fn it_finds_a_filter_where_the_engine_does(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..7),
        ) {
            let source = pieces.concat();
            let found = super::tags(&source).find_map(|tag| {
                let index = (0..tag.tokens.len()).find(|&index| tag.names_filter(index))?;
                Some(tag.tokens[index].line)
            });
            match Environment::new().render_str(&source, ()) {
                Ok(_) => prop_assert_eq!(found, None),
                Err(error) if error.kind() == ErrorKind::UnknownFilter => {
                    prop_assert_eq!(found, error.line());
                }
                Err(_) => {}
            }
        }
    }
}
