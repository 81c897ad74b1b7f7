//! Filters a `style` attribute by property name, to the bytes of ammonia's
//! `filter_style_properties`.
//!
//! Those bytes have quirks, which are kept: names are compared case and all, tokens are parted by
//! spaces, and a bracketed block shrinks to its opening bracket. ammonia panics on functions nested
//! more than 75 deep; here the declaration goes.
//!
//! One is not kept. ammonia cuts a function that it does not know, such as `rgba` or `var`, down to its
//! opening bracket, which then swallows every later declaration. Here a [known one](Function) stays
//! whole, and any other takes only its own declaration with it.

use cssparser::{ParseError, Parser, ToCss, Token, serialize_string};

use super::functions::Function;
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
/// `respell` gets each property that stays, the output, and where in that its value starts.
pub(crate) fn filter_properties(
    style: &str,
    allows: impl Fn(&str) -> bool,
    respell: impl Fn(&str, &mut String, usize),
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
                let name = name.clone();
                filter.out.push_str(&name);
                let outcome = filter.declaration(&mut parser, kept);
                if outcome.is_ok() && filter.out.len() > kept {
                    respell(&name, &mut filter.out, kept + name.len() + 1);
                    filter.out.push(';');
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
            self.component(&token, None, parser)?;
        }
        if self.out[start..].trim_start().is_empty() {
            self.out.truncate(name_start);
        }
        Ok(())
    }

    /// `parent` is the function of which `token` is an argument.
    fn component(
        &mut self,
        token: &Token<'_>,
        parent: Option<Function>,
        parser: &mut Parser<'_>,
    ) -> Result<(), Broken> {
        let strings_load = parent == Some(Function::LoadsStrings);
        match token {
            Token::UnquotedUrl(url) => self.url(url),
            Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                self.url(&string_argument(parser).ok_or(Broken)?)
            }
            Token::QuotedString(url) if strings_load => self.url(url),
            Token::Function(name) => {
                let function = Function::named(name).ok_or(Broken)?;
                if strings_load && function == Function::Substitutes {
                    return Err(Broken);
                }
                token.to_css(&mut self.out).map_err(|_| Broken)?;
                // `cssparser` bounds this recursion.
                let arguments = parser.parse_nested_block(|inner| {
                    self.arguments(function, inner)
                        .map_err(|Broken| ParseError::<()>::unexpected_token())
                });
                self.out.push(')');
                arguments.map_err(|_| Broken)
            }
            _ => token.to_css(&mut self.out).map_err(|_| Broken),
        }
    }

    fn arguments(&mut self, function: Function, parser: &mut Parser<'_>) -> Result<(), Broken> {
        let start = self.out.len();
        while let Ok(token) = parser.next().cloned() {
            if token.is_parse_error() {
                return Err(Broken);
            }
            if self.out.len() > start && token != Token::Comma {
                self.out.push(' ');
            }
            self.component(&token, Some(function), parser)?;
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
    use fumehood_fixtures::css_functions::known_to_ammonia;
    use fumehood_fixtures::names;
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
        filter_properties(
            style,
            |name| ALLOWED.contains(&name),
            |_, _, _| (),
            check_url,
        )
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
            let style = known_to_ammonia(&style);
            prop_assert_eq!(filtered(&style), by_ammonia(&style));
        }
    }

    #[test]
    fn the_rest_of_a_declaration_that_goes_is_not_read_as_another() {
        for style in [
            "top color:red",
            r"a\; color:red",
            "1 color:red",
            "width color color:red",
        ] {
            let style = format!("{style};width:0");
            assert_eq!(filtered(&style), by_ammonia(&style), "{style}");
        }
    }

    #[test]
    fn every_function_that_ammonia_knows_stays_as_there() {
        let mut known = 0;
        for name in names::all() {
            let style = format!("color:{name}('HTTP://a.example',1)");
            let theirs = by_ammonia(&style);
            if theirs.ends_with(')') {
                assert_eq!(filtered(&style), theirs);
                known += 1;
            }
        }
        assert!(known > 90, "{known}");
    }

    #[test]
    fn honest_functions_that_ammonia_cuts_stay_whole() {
        for (name, arguments) in [
            ("rgba", "0, 0, 0, 0.5"),
            ("hsla", "0, 0%, 0%, 0.5"),
            ("var", "--a, red"),
            ("env", "safe-area-inset-top"),
            ("-moz-linear-gradient", "top, red, blue"),
        ] {
            let style = format!("color:{name}({arguments});width:0");
            assert_eq!(filtered(&style), style);
            assert_eq!(by_ammonia(&style), format!("color:{name}(;width:0"));
        }
    }

    #[test]
    fn no_string_loads_unchecked() {
        for value in [
            "image-set('ftp://a' 1x)",
            "-WEBKIT-image-set(url(a) 1x, 'ftp://a' 2x)",
            "var(--a, image('ftp://a'))",
            "image-set(var(--a) 1x)",
            "image-set(env(a, 'ftp://a') 1x)",
            "image-set(attr(title) 1x)",
            "src('ftp://a')",
            "filter('ftp://a', blur(1px))",
        ] {
            let style = format!("background:{value};width:0");
            assert_eq!(filtered(&style), "width:0", "{value}");
        }
        assert_eq!(
            filtered("background:image-set('a' type('image/png'))"),
            r#"background:image-set(url("a") type("image/png"))"#
        );
    }

    #[test]
    fn functions_nest_as_deep_as_in_ammonia_and_deeper_ones_go() {
        let nested = |depth| {
            format!(
                "width:{}{};color:red",
                "abs(".repeat(depth),
                ")".repeat(depth)
            )
        };
        assert_eq!(filtered(&nested(75)), by_ammonia(&nested(75)));
        assert_eq!(filtered(&nested(76)), "color:red");
        assert_eq!(filtered(&nested(100_000)), "color:red");
    }
}
