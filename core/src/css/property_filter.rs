//! Filters a `style` attribute by property name, to the bytes of ammonia's
//! `filter_style_properties`.
//!
//! Those bytes have quirks, which are kept: names are compared case and all, tokens are parted by
//! spaces, and a bracketed block shrinks to its opening bracket. ammonia panics on functions nested
//! more than 75 deep; here the declaration goes.

use cssparser::{ParseError, Parser, ToCss, Token, serialize_string};

use super::value::string_argument;

/// How closely [`filter_properties`] follows ammonia.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fidelity {
    /// Its bytes on every input. Only `url()` counts as a URL.
    Exact,
    /// Its bytes, except where they would let something past the caller. The strings in
    /// `image-set()` and the like count as URLs. A declaration goes if it has a `{}` block, which a
    /// browser may take for the end of a nested rule, or if its image could get a URL from elsewhere.
    Safe,
}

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
pub(crate) fn filter_properties(
    style: &str,
    fidelity: Fidelity,
    allows: impl Fn(&str) -> bool,
    mut check_url: impl FnMut(&str) -> UrlAnswer,
) -> String {
    let mut filter = PropertyFilter {
        out: String::with_capacity(style.len()),
        fidelity,
        check_url: &mut check_url,
    };
    let mut parser = Parser::new(style);
    loop {
        let (start, kept) = (parser.position(), filter.out.len());
        let outcome = match parser.next() {
            Err(_) => break,
            Ok(Token::Ident(name)) if allows(name) => {
                filter.out.push_str(name);
                filter.declaration(&mut parser, kept)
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

/// What a string means where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    Text,
    Urls,
    /// In the `type()` of an `image-set()`.
    MediaTypes,
}

struct PropertyFilter<'c> {
    out: String,
    fidelity: Fidelity,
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
            self.component(&token, parser, Strings::Text)?;
        }
        if self.out[start..].trim_start().is_empty() {
            self.out.truncate(name_start);
        } else {
            self.out.push(';');
        }
        Ok(())
    }

    fn component(
        &mut self,
        token: &Token<'_>,
        parser: &mut Parser<'_>,
        strings: Strings,
    ) -> Result<(), Broken> {
        match token {
            Token::UnquotedUrl(url) => self.url("url(", url, ")"),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                self.url("url(", &string_argument(parser).ok_or(Broken)?, ")")
            }
            Token::QuotedString(url) if strings == Strings::Urls => self.url("", url, ""),
            Token::Function(name) => {
                let strings = self.strings_in(name, strings)?;
                token.to_css(&mut self.out).map_err(|_| Broken)?;
                // `cssparser` bounds this recursion.
                let arguments = parser.parse_nested_block(|inner| {
                    self.arguments(inner, strings)
                        .map_err(|Broken| ParseError::<()>::unexpected_token())
                });
                self.out.push(')');
                arguments.map_err(|_| Broken)
            }
            Token::CurlyBracketBlock if self.fidelity == Fidelity::Safe => Err(Broken),
            // These would leave the image open, and it would take in the strings after it.
            Token::ParenthesisBlock | Token::SquareBracketBlock | Token::Delim('\\')
                if strings != Strings::Text =>
            {
                Err(Broken)
            }
            _ => token.to_css(&mut self.out).map_err(|_| Broken),
        }
    }

    fn arguments(&mut self, parser: &mut Parser<'_>, strings: Strings) -> Result<(), Broken> {
        let start = self.out.len();
        while let Ok(token) = parser.next().cloned() {
            if token.is_parse_error() {
                return Err(Broken);
            }
            if self.out.len() > start && token != Token::Comma {
                self.out.push(' ');
            }
            self.component(&token, parser, strings)?;
        }
        Ok(())
    }

    fn strings_in(&self, function: &str, outside: Strings) -> Result<Strings, Broken> {
        const IMAGES: [&str; 4] = ["image-set", "-webkit-image-set", "image", "src"];
        const SUBSTITUTIONS: [&str; 5] = ["var", "attr", "env", "if", "inherit"];
        let is_in = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(function));
        match outside {
            _ if self.fidelity == Fidelity::Exact => Ok(Strings::Text),
            _ if is_in(&IMAGES) => Ok(Strings::Urls),
            Strings::Text => Ok(Strings::Text),
            _ if is_in(&SUBSTITUTIONS) || function.starts_with("--") => Err(Broken),
            _ if is_in(&["type"]) => Ok(Strings::MediaTypes),
            _ => Ok(Strings::Urls),
        }
    }

    fn url(&mut self, before: &str, url: &str, after: &str) -> Result<(), Broken> {
        let answer = (self.check_url)(url);
        let url = match &answer {
            UrlAnswer::Keep => url,
            UrlAnswer::Replace(other) => other,
            UrlAnswer::Drop => return Err(Broken),
        };
        self.out.push_str(before);
        serialize_string(url, &mut self.out).map_err(|_| Broken)?;
        self.out.push_str(after);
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

    fn filtered(style: &str, fidelity: Fidelity) -> String {
        let check_url = |url: &str| match Url::parse(url) {
            Ok(url) if url.scheme().starts_with("http") => UrlAnswer::Replace(url.into()),
            Err(ParseError::RelativeUrlWithoutBase) => UrlAnswer::Keep,
            _ => UrlAnswer::Drop,
        };
        filter_properties(style, fidelity, |name| ALLOWED.contains(&name), check_url)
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
        fn exact_equals_ammonia(style in soup()) {
            prop_assert_eq!(filtered(&style, Fidelity::Exact), by_ammonia(&style));
        }

        #[test]
        fn safe_differs_only_for_images_and_blocks(style in soup()) {
            let style = style.replace("image-set", "f").replace('{', "[");
            prop_assert_eq!(filtered(&style, Fidelity::Safe), filtered(&style, Fidelity::Exact));
        }
    }

    #[test]
    fn safe_lets_no_url_or_property_past() {
        for value in [
            "image-set('ftp://a.example' 1x)",
            "-WEBKIT-image-set(f('ftp://a.example') 1x)",
            "image-set(var(--a) 1x)",
            "image-set('a' calc((1x))), 'ftp://a.example'",
            "{} } position:fixed",
        ] {
            let style = format!("background:{value};color:red");
            assert_eq!(filtered(&style, Fidelity::Safe), "color:red");
            assert_eq!(filtered(&style, Fidelity::Exact), by_ammonia(&style));
        }
        assert_eq!(
            filtered(
                "background:image-set('HTTP://a.example' type('b:c'))",
                Fidelity::Safe
            ),
            r#"background:image-set("http://a.example/" type("b:c"))"#
        );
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
        assert_eq!(
            filtered(&nested(75), Fidelity::Exact),
            by_ammonia(&nested(75))
        );
        assert_eq!(filtered(&nested(76), Fidelity::Exact), "color:red");
        assert_eq!(filtered(&nested(100_000), Fidelity::Exact), "color:red");
    }
}
