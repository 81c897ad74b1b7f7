//! The value of a declaration, tokenized only when somebody asks what it holds.

use std::borrow::Cow;

use cssparser::{CowRcStr, ParseError, Parser, Token};

/// A declaration's value, or a function's arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value<'a>(&'a str);

/// One component of a value, with its escapes resolved. Names keep their case.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part<'a> {
    Keyword(CowRcStr<'a>),
    Number(f32),
    /// `50%` is 50.
    Percentage(f32),
    /// A number and its unit.
    Dimension(f32, CowRcStr<'a>),
    String(CowRcStr<'a>),
    /// `url()`, with quotes or without.
    Url(CowRcStr<'a>),
    /// A name and the arguments. Each level that a caller enters reads the text below it once more.
    Function(CowRcStr<'a>, Value<'a>),
    /// What follows a `#`.
    Hash(CowRcStr<'a>),
    Comma,
    Other,
}

impl<'a> Value<'a> {
    /// Also takes the value of an HTML attribute such as `width`.
    pub(crate) fn new(text: &'a str) -> Self {
        Self(text)
    }

    /// As it was written.
    pub(crate) fn text(self) -> &'a str {
        self.0
    }

    /// The components, without white space and comments.
    pub(crate) fn parts(self) -> impl Iterator<Item = Part<'a>> {
        let mut plain = plain_part(self.0);
        let mut parser = plain.is_none().then(|| Parser::new(self.0));
        std::iter::from_fn(move || plain.take().or_else(|| next_part(parser.as_mut()?)))
    }

    /// The only component, if there is just one.
    pub(crate) fn single(self) -> Option<Part<'a>> {
        let mut parts = self.parts();
        parts.next().filter(|_| parts.next().is_none())
    }

    /// The keyword in lower case, if the value is one keyword.
    pub(crate) fn keyword(self) -> Option<Cow<'a, str>> {
        let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte == b'-';
        if self.0.len() > 1 && self.0.bytes().all(is_plain) {
            return Some(Cow::Borrowed(self.0));
        }
        match self.single()? {
            Part::Keyword(word) => Some(Cow::Owned(word.to_ascii_lowercase())),
            _ => None,
        }
    }

    /// Whether one of the components is `keyword`, in any case.
    pub(crate) fn has_keyword(self, keyword: &str) -> bool {
        self.parts()
            .any(|part| matches!(part, Part::Keyword(word) if word.eq_ignore_ascii_case(keyword)))
    }

    /// The length in pixels, if the value is one; see [`Part::pixels`].
    pub(crate) fn pixels(self) -> Option<f32> {
        self.single()?.pixels()
    }
}

impl Part<'_> {
    /// A length in an absolute unit, or zero in any unit. A bare number counts as pixels, as it does
    /// in a page with no doctype.
    pub(crate) fn pixels(&self) -> Option<f32> {
        const PIXELS_PER_UNIT: [(&str, f32); 6] = [
            ("px", 1.0),
            ("pt", 96.0 / 72.0),
            ("pc", 16.0),
            ("in", 96.0),
            ("cm", 96.0 / 2.54),
            ("mm", 9.6 / 2.54),
        ];
        match self {
            Self::Number(number) => Some(*number),
            Self::Percentage(number) | Self::Dimension(number, _) if *number == 0.0 => Some(0.0),
            Self::Dimension(number, unit) => PIXELS_PER_UNIT
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(unit))
                .map(|(_, pixels)| number * pixels),
            _ => None,
        }
    }
}

/// The usual value needs no tokenizer: a keyword in lower case, or a whole number and perhaps a unit.
fn plain_part(text: &str) -> Option<Part<'_>> {
    let (digits, word) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_word = word.starts_with(|first: char| first.is_ascii_lowercase())
        && (word.bytes()).all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    if digits.is_empty() {
        return is_word.then(|| Part::Keyword(word.into()));
    }
    let number = digits.parse::<u16>().ok()?.into();
    if word.is_empty() {
        return Some(Part::Number(number));
    }
    is_word.then(|| Part::Dimension(number, word.into()))
}

fn next_part<'a>(parser: &mut Parser<'a>) -> Option<Part<'a>> {
    Some(match parser.next().ok()?.clone() {
        Token::Ident(word) => Part::Keyword(word),
        Token::Number { value, .. } => Part::Number(value),
        Token::Percentage { unit_value, .. } => Part::Percentage(unit_value * 100.0),
        Token::Dimension { value, unit, .. } => Part::Dimension(value, unit),
        Token::QuotedString(text) => Part::String(text),
        Token::UnquotedUrl(url) => Part::Url(url),
        Token::Hash(text) | Token::IDHash(text) => Part::Hash(text),
        Token::Comma => Part::Comma,
        Token::Function(name) if name.eq_ignore_ascii_case("url") => {
            string_argument(parser).map_or(Part::Other, Part::Url)
        }
        Token::Function(name) => {
            let arguments = parser.parse_nested_block(|inner| {
                let start = inner.position();
                while inner.next().is_ok() {}
                Ok::<_, ParseError<()>>(inner.slice_from(start))
            });
            arguments.map_or(Part::Other, |text| Part::Function(name, Value(text)))
        }
        _ => Part::Other,
    })
}

/// Reads the arguments of the function just met, which must be one string.
pub(super) fn string_argument<'a>(parser: &mut Parser<'a>) -> Option<CowRcStr<'a>> {
    parser
        .parse_nested_block(|inner| Ok::<_, ParseError<()>>(inner.expect_string_cloned()?))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_part_is_the_only_token() {
        let pieces = [
            "", "0", "07", "65536", "e", "e-", "-", "px", "P", "%", ".", " ", "(",
        ];
        let pairs = pieces.map(|first| pieces.map(|second| [first, second].concat()));
        let mut plain_ones = 0;
        for text in pairs
            .iter()
            .flatten()
            .flat_map(|pair| pieces.map(|last| format!("{pair}{last}")))
        {
            if let Some(part) = plain_part(&text) {
                let mut parser = Parser::new(&text);
                assert_eq!(
                    [next_part(&mut parser), next_part(&mut parser)],
                    [Some(part), None]
                );
                plain_ones += 1;
            }
        }
        assert!(plain_ones > 100);
    }

    #[test]
    fn parts_have_their_escapes_resolved() {
        let value = Value::new(r#"r\65 d u\72l(a\)) URL( "b" ), f(1 (2)) 50% #fff 'c' /"#);
        assert_eq!(
            value.parts().collect::<Vec<_>>(),
            [
                Part::Keyword("red".into()),
                Part::Url("a)".into()),
                Part::Url("b".into()),
                Part::Comma,
                Part::Function("f".into(), Value::new("1 (2)")),
                Part::Percentage(50.0),
                Part::Hash("fff".into()),
                Part::String("c".into()),
                Part::Other,
            ]
        );
        assert!(value.has_keyword("RED"));
        assert_eq!(value.keyword(), None);
        assert_eq!(Value::new("-").keyword(), None);
    }

    #[test]
    fn lengths_become_pixels() {
        for (text, pixels) in [
            ("12PX", Some(12.0)),
            ("1in", Some(96.0)),
            ("-1e3px/**/", Some(-1000.0)),
            ("0em", Some(0.0)),
            ("7", Some(7.0)),
            ("2em", None),
            ("1 px", None),
        ] {
            assert_eq!(Value::new(text).pixels(), pixels, "{text}");
        }
    }
}
