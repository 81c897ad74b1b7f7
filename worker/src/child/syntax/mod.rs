//! From a source to minijinja's syntax tree, with its lexer and parser.

mod describe;
mod diagnosis;
mod spelling;
mod walk;

use std::{borrow::Cow, error::Error as StdError, fmt};

use minijinja::{
    Error, ErrorKind,
    machinery::{
        self, Span,
        ast::{Block, Stmt},
    },
    syntax::SyntaxConfig,
};

pub(super) use describe::describe;
pub(super) use walk::{Node, walk};

/// A parsed template. It lives as long as the process, which serves one request: macros and missing
/// values point into it, and minijinja's values can borrow nothing.
#[derive(Debug)]
pub(super) struct Source {
    pub(super) name: &'static str,
    pub(super) body: &'static [Stmt<'static>],
    pub(super) blocks: Vec<&'static Block<'static>>,
    text: &'static str,
}

impl Source {
    pub(super) fn parse(name: &'static str, text: &'static str) -> Result<&'static Self, Error> {
        let syntax = SyntaxConfig::builder()
            .keep_trailing_newline(true)
            .build()?;
        let text = match spelling::respell(name, text, &syntax)? {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => text.leak(),
        };
        let tree = machinery::parse(text, name, syntax.clone())
            .map_err(|error| diagnosis::explain(&error, name, text, &syntax))?;
        let body = std::slice::from_ref(Box::leak(Box::new(tree)));
        let mut blocks = Vec::new();
        walk(body, &mut |node| {
            if let Node::Statement(Stmt::Block(block)) = node {
                blocks.push(&**block);
            }
        });
        Ok(Box::leak(Box::new(Self {
            name,
            body,
            blocks,
            text,
        })))
    }

    pub(super) fn site(&self, span: Span) -> Site {
        Site::new(self.name, span)
    }

    /// The words of a statement. The parser accepts `scoped` and `with context`, and drops them.
    pub(super) fn words(&self, span: Span) -> impl DoubleEndedIterator<Item = &'static str> {
        let statement = &self.text[span.start_offset as usize..span.end_offset as usize];
        (statement.split(|c: char| c.is_ascii_whitespace() || "%-+'\")],".contains(c)))
            .filter(|word| !word.is_empty())
    }
}

/// A line of a template. As the `source()` of an error, it says where that is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Site {
    pub(super) template: &'static str,
    pub(super) line: u16,
}

impl Site {
    fn new(template: &'static str, span: Span) -> Self {
        let line = span.start_line;
        Self { template, line }
    }

    pub(super) fn error(self, kind: ErrorKind, detail: impl Into<Cow<'static, str>>) -> Error {
        Error::new(kind, detail).with_source(self)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} of {}", self.line, self.template)
    }
}

impl StdError for Site {}

#[cfg(test)]
mod tests {
    use fumehood_fixtures::proptest_config;
    use minijinja::{ErrorKind, machinery, syntax::SyntaxConfig};
    use proptest::prelude::*;

    use super::Source;

    const PIECES: &[&str] = &[
        "{{",
        "}}",
        "{%",
        "%}",
        "{% for a in ",
        "{% if ",
        "{% do f(",
        "{% print ",
        "{% endfor %}",
        "{% endif %}",
        "{% else %}",
        "a",
        " if ",
        "1",
        ",",
        ":",
        "+",
        "-",
        "(",
        ")",
        "[",
        "'",
        "'\\/'",
        "\\U",
        "\\",
        "\n",
        "é",
        "“",
    ];

    proptest! {
        #![proptest_config(proptest_config(20_000))]

        #[test]
        fn any_source_parses_or_is_a_syntax_error_and_keeps_its_lines(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..9),
        ) {
            let text: &str = pieces.concat().leak();
            match Source::parse("t", text) {
                Ok(source) => prop_assert_eq!(source.text.matches('\n').count(), text.matches('\n').count()),
                Err(error) => {
                    prop_assert_eq!(error.kind(), ErrorKind::SyntaxError);
                    // Only an escape can be wrong in Python and right in minijinja.
                    prop_assert!(text.contains('\\') || machinery::parse(text, "t", SyntaxConfig::default()).is_err());
                }
            }
        }
    }
}
