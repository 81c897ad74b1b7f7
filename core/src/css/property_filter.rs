//! Filters a `style` attribute by property name, to the bytes of ammonia's
//! `filter_style_properties`.
//!
//! Those bytes have quirks, which are kept: names are compared case and all, tokens are parted by
//! spaces, and a bracketed block shrinks to its opening bracket. ammonia panics on functions nested
//! more than 75 deep; here the declaration goes. Only `url()` counts as a URL, and the gate admits no
//! other way to name one.

use cssparser::{ParseError, Parser, ToCss, Token, serialize_string};
use fumehood_gate::css::FONT_SIZE_CAP;

use super::font_size;
use super::value::string_argument;

/// What becomes of a URL in a style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum UrlAnswer {
    Keep,
    Replace(String),
    /// The URL may not load. [`filter_properties`] drops its declaration.
    Drop,
}

/// The declarations whose property `allows` accepts. `check_url` is shown each of their URLs.
///
/// For ammonia's bytes, `check_url` replaces an absolute URL of an allowed scheme with its normal
/// form, treats a relative one as `UrlRelative` says, and drops any other.
///
/// With `caps_fonts`, a font size that grows with its parent's is written as the gate admits it.
pub(crate) fn filter_properties(
    style: &str,
    caps_fonts: bool,
    allows: impl Fn(&str) -> bool,
    mut check_url: impl FnMut(&str) -> UrlAnswer,
) -> String {
    let mut filter = PropertyFilter {
        out: String::with_capacity(style.len()),
        check_url: &mut check_url,
    };
    let mut parser = Parser::new(style);
    loop {
        let (start, kept) = (parser.position(), filter.out.len());
        let outcome = match parser.next() {
            Err(_) => break,
            Ok(Token::Ident(name)) if allows(name) => {
                let value_start = kept + name.len() + 1;
                let is_font = caps_fonts && font_size::has_size(name);
                filter.out.push_str(name);
                let outcome = filter.declaration(&mut parser, kept);
                if is_font && outcome.is_ok() && filter.out.len() > value_start {
                    filter.cap_font_size(value_start);
                }
                outcome
            }
            Ok(Token::Ident(_)) => {
                skip_to_next(&mut parser);
                Ok(())
            }
            Ok(_) => Err(Broken),
        };
        if outcome.is_err() {
            filter.out.truncate(kept);
            if !parser.slice_from(start).trim_end().ends_with(';') {
                skip_to_next(&mut parser);
            }
        }
    }
    filter.out.pop();
    filter.out
}

/// To ammonia a `{}` block ends a declaration, as a semicolon does.
fn skip_to_next(parser: &mut Parser<'_>) {
    while !matches!(
        parser.next(),
        Err(_) | Ok(Token::Semicolon | Token::CurlyBracketBlock)
    ) {}
}

/// The declaration goes, and the rest of it is still to be skipped.
struct Broken;

struct PropertyFilter<'c> {
    out: String,
    check_url: &'c mut dyn FnMut(&str) -> UrlAnswer,
}

impl PropertyFilter<'_> {
    /// Writes what follows the name at `name_start`, or takes the name back if the value is blank.
    fn declaration(&mut self, parser: &mut Parser<'_>, name_start: usize) -> Result<(), Broken> {
        parser.expect_colon().map_err(|_| Broken)?;
        self.out.push(':');
        let start = self.out.len();
        loop {
            let token = match parser.next() {
                Err(_) | Ok(Token::Semicolon) => break,
                Ok(Token::BadString(_) | Token::BadUrl(_)) => return Err(Broken),
                Ok(token) => token.clone(),
            };
            if self.out.len() > start && !self.out.ends_with(' ') {
                self.out.push(' ');
            }
            self.component(&token, parser)?;
        }
        if self.out[start..].trim_start().is_empty() {
            self.out.truncate(name_start);
        } else {
            self.out.push(';');
        }
        Ok(())
    }

    /// For the declaration just written. A cap that it had already has gained a space.
    fn cap_font_size(&mut self, start: usize) {
        let value = self.out[start..self.out.len() - 1].replace(", 200px)", FONT_SIZE_CAP);
        self.out.replace_range(start.., &value);
        font_size::cap("font", &mut self.out, start);
        self.out.push(';');
    }

    fn component(&mut self, token: &Token<'_>, parser: &mut Parser<'_>) -> Result<(), Broken> {
        match token {
            Token::UnquotedUrl(url) => self.url(url),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                self.url(&string_argument(parser).ok_or(Broken)?)
            }
            Token::Function(_) => {
                token.to_css(&mut self.out).map_err(|_| Broken)?;
                // `cssparser` bounds this recursion.
                let arguments = parser.parse_nested_block(|inner| {
                    self.arguments(inner)
                        .map_err(|Broken| ParseError::<()>::unexpected_token())
                });
                self.out.push(')');
                arguments.map_err(|_| Broken)
            }
            _ => token.to_css(&mut self.out).map_err(|_| Broken),
        }
    }

    fn arguments(&mut self, parser: &mut Parser<'_>) -> Result<(), Broken> {
        let start = self.out.len();
        while let Ok(token) = parser.next().cloned() {
            if token.is_parse_error() {
                return Err(Broken);
            }
            if self.out.len() > start && token != Token::Comma {
                self.out.push(' ');
            }
            self.component(&token, parser)?;
        }
        Ok(())
    }

    fn url(&mut self, url: &str) -> Result<(), Broken> {
        let answer = (self.check_url)(url);
        let url = match &answer {
            UrlAnswer::Keep => url,
            UrlAnswer::Replace(other) => other,
            UrlAnswer::Drop => return Err(Broken),
        };
        self.out.push_str("url(");
        serialize_string(url, &mut self.out).map_err(|_| Broken)?;
        self.out.push(')');
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use url::{ParseError, Url};

    use super::super::generated::{config, soup};
    use super::*;

    const ALLOWED: [&str; 4] = ["color", "background", "width", "--a"];

    fn filtered(style: &str) -> String {
        let check_url = |url: &str| match Url::parse(url) {
            Ok(url) if url.scheme().starts_with("http") => UrlAnswer::Replace(url.into()),
            Err(ParseError::RelativeUrlWithoutBase) => UrlAnswer::Keep,
            _ => UrlAnswer::Drop,
        };
        filter_properties(style, false, |name| ALLOWED.contains(&name), check_url)
    }

    fn by_ammonia(style: &str) -> String {
        let style = style.replace('&', "&amp;").replace('"', "&quot;");
        let html = ammonia::Builder::new()
            .add_generic_attributes(["style"])
            .url_schemes(["http", "https"].into())
            .filter_style_properties(ALLOWED.into())
            .clean(&format!("<p style=\"{}\">", style.replace('\r', "&#13;")))
            .to_string();
        [
            ("&quot;", "\""),
            ("&lt;", "<"),
            ("&gt;", ">"),
            ("&nbsp;", "\u{a0}"),
            ("&amp;", "&"),
        ]
        .iter()
        .fold(html[10..html.len() - 6].to_owned(), |text, (from, to)| {
            text.replace(from, to)
        })
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn it_equals_ammonia(style in soup()) {
            prop_assert_eq!(filtered(&style), by_ammonia(&style));
        }
    }

    #[test]
    fn functions_nest_as_deep_as_in_ammonia_and_deeper_ones_go() {
        let nested = |depth| {
            format!(
                "width:{}{};color:red",
                "f(".repeat(depth),
                ")".repeat(depth)
            )
        };
        assert_eq!(filtered(&nested(75)), by_ammonia(&nested(75)));
        assert_eq!(filtered(&nested(76)), "color:red");
        assert_eq!(filtered(&nested(100_000)), "color:red");
    }
}
