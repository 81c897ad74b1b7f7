//! Writes declarations again from their tokens, in the gate's spelling.
//!
//! What is written has balanced brackets, no comment and no `<`. A URL appears only as `url("…")`,
//! after the caller has checked it. Custom properties are renamed, so they cannot name the page's.

use std::borrow::Cow;

use cssparser::{ParseError, Parser, Token};
use fumehood_gate::css::{NO_REFERRER, VARIABLE_PREFIX, takes_images};
use fumehood_gate::limits::CSS_DEPTH_MAX;

use super::escape::{push_identifier, push_number, push_string};
use super::value::string_argument;
use super::{UrlAnswer, font_size, plain};

/// What was being read goes.
pub(super) struct Rejected;

/// Reads the block that `parser` has just opened, and passes its end whatever `read` answers.
pub(super) fn inside<'i, T>(
    parser: &mut Parser<'i>,
    read: impl FnOnce(&mut Parser<'i>) -> Result<T, Rejected>,
) -> Result<T, Rejected> {
    parser
        .parse_nested_block(|inner| read(inner).map_err(|_| ParseError::<()>::unexpected_token()))
        .map_err(|_| Rejected)
}

/// What is left of the block that `text` is in, and what follows its `}`.
pub(super) fn split_block(text: &str) -> (&str, &str) {
    let mut parser = Parser::new(text);
    while let Ok(token) = parser.next() {
        if matches!(token, Token::CloseCurlyBracket) {
            let end = parser.position().byte_index();
            return (&text[..end - 1], &text[end..]);
        }
    }
    (text, "")
}

pub(super) fn require(condition: bool) -> Result<(), Rejected> {
    condition.then_some(()).ok_or(Rejected)
}

pub(super) fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(name.to_ascii_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

pub(crate) struct StyleWriter<'a> {
    /// An image whose URL it drops becomes `none`, so that a background keeps its colour.
    pub(crate) check_url: &'a mut dyn FnMut(&str) -> UrlAnswer,
}

impl StyleWriter<'_> {
    /// Appends the declarations of a `style` attribute to `out`.
    pub(crate) fn attribute(&mut self, style: &str, out: &mut String) {
        let (start, mut rest) = (out.len(), style);
        loop {
            rest = plain::write_declarations(rest, false, out);
            if rest.is_empty() {
                break;
            }
            let mut parser = Parser::new(rest);
            self.next_declaration(&mut parser, out);
            // This also passes the block that a nested rule has left open.
            parser.skip_whitespace();
            rest = &rest[parser.position().byte_index()..];
        }
        if out.len() > start {
            out.pop();
        }
    }

    /// The same for a rule's block, which starts `text` after its `{`. Gives the text after the block.
    pub(super) fn block<'t>(&mut self, text: &'t str, out: &mut String) -> &'t str {
        let start = out.len();
        let rest = plain::write_declarations(text, true, out);
        let after = rest.strip_prefix('}').unwrap_or_else(|| {
            let (own, after) = split_block(rest);
            let mut parser = Parser::new(own);
            while self.next_declaration(&mut parser, out) {}
            after
        });
        if out.len() > start {
            out.pop();
        }
        after
    }

    /// The same as [`attribute`](Self::attribute), by the tokenizer alone.
    #[cfg(test)]
    pub(super) fn declarations(&mut self, parser: &mut Parser<'_>, out: &mut String) {
        while self.next_declaration(parser, out) {}
        out.pop();
    }

    /// Reads one declaration or what stands in its place, and tells whether there was any.
    fn next_declaration(&mut self, parser: &mut Parser<'_>, out: &mut String) -> bool {
        let before = parser.state();
        let name = match parser.next() {
            Err(_) => return false,
            Ok(Token::Ident(name)) => Some(name.clone()),
            Ok(_) => None,
        };
        let kept = out.len();
        if name.is_none_or(|name| self.declaration(&name, parser, out).is_err()) {
            out.truncate(kept);
            parser.reset(&before);
            // A nested rule ends with its block.
            while !matches!(
                parser.next(),
                Err(_) | Ok(Token::Semicolon | Token::CurlyBracketBlock)
            ) {}
        }
        true
    }

    /// Reads and writes what follows `name`, with the semicolon.
    fn declaration(
        &mut self,
        name: &str,
        parser: &mut Parser<'_>,
        out: &mut String,
    ) -> Result<(), Rejected> {
        let (property, start) = (&*lower_case(name), out.len());
        if name.starts_with("--") {
            push_variable(out, name)?;
        } else {
            push_identifier(out, property);
        }
        parser.expect_colon().map_err(|_| Rejected)?;
        out.push(':');
        let value_start = out.len();
        let mut value = ValueWriter {
            style: self,
            property,
            out,
            remote_urls: Vec::new(),
        };
        let (components, is_important) = value.components(parser, 0)?;
        let remote_urls = value.remote_urls;
        require(components > 0)?;
        font_size::cap(property, out, value_start);
        out.push_str(if is_important { "!important;" } else { ";" });
        // For an image in a style, Chromium ignores the page's `Referrer-Policy`, but not the URL's own.
        // A browser that does not know that skips the second declaration, and keeps the first.
        if !remote_urls.is_empty() {
            let (mut from, end) = (start, out.len());
            for url_end in remote_urls {
                out.extend_from_within(from..url_end);
                out.push_str(NO_REFERRER);
                from = url_end;
            }
            out.extend_from_within(from..end);
        }
        Ok(())
    }
}

/// Whether the numbers after the second of each item are a blur that the gate would not admit. The
/// shadow can stay without it.
pub(super) fn loses_blur(property: &str) -> bool {
    property.ends_with("text-shadow")
}

fn push_variable(out: &mut String, name: &str) -> Result<(), Rejected> {
    let name = name.strip_prefix("--").ok_or(Rejected)?;
    push_identifier(out, &format!("{VARIABLE_PREFIX}{name}"));
    Ok(())
}

struct ValueWriter<'w, 'a> {
    style: &'w mut StyleWriter<'a>,
    property: &'w str,
    out: &'w mut String,
    /// Where in `out` the string of each ends.
    remote_urls: Vec<usize>,
}

impl ValueWriter<'_, '_> {
    /// Writes up to the end of the value or block. Gives the number of components, and whether
    /// `!important` followed them.
    fn components(
        &mut self,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(usize, bool), Rejected> {
        require(depth <= CSS_DEPTH_MAX)?;
        let (mut components, mut numbers, mut needs_space) = (0, 0, false);
        loop {
            parser.skip_whitespace();
            let start = parser.position();
            let token = match parser.next_including_whitespace_and_comments() {
                Err(_) => return Ok((components, false)),
                Ok(Token::Semicolon) if depth == 0 => return Ok((components, false)),
                Ok(Token::Delim('!')) if depth == 0 => {
                    // No further: a declaration that fails is read again, but only up to a `{}` block.
                    require(parser.expect_ident_matching("important").is_ok())?;
                    require(matches!(parser.next(), Err(_) | Ok(Token::Semicolon)))?;
                    return Ok((components, true));
                }
                Ok(token) => token.clone(),
            };
            components += 1;
            if matches!(token, Token::Number { .. } | Token::Dimension { .. }) {
                numbers += 1;
                if numbers > 2 && depth == 0 && loses_blur(self.property) {
                    continue;
                }
            }
            if matches!(token, Token::Comma) {
                numbers = 0;
                self.out.push(',');
                needs_space = false;
            } else {
                // The space keeps two tokens from being read as one.
                if needs_space {
                    self.out.push(' ');
                }
                self.component(&token, parser.slice_from(start), parser, depth)?;
                needs_space = true;
            }
        }
    }

    fn component(
        &mut self,
        token: &Token<'_>,
        source: &str,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(), Rejected> {
        match token {
            Token::Ident(word) => push_identifier(self.out, word),
            Token::Number { .. } => require(push_number(self.out, source, ""))?,
            Token::Percentage { .. } => require(push_number(self.out, source, "%"))?,
            Token::Dimension { unit, .. } => require(push_number(self.out, source, unit))?,
            Token::Hash(digits) | Token::IDHash(digits) => {
                require(digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
                self.out.push('#');
                self.out.push_str(digits);
            }
            Token::QuotedString(text) => push_string(self.out, text),
            Token::Delim(sign @ ('/' | '*' | '+' | '-')) => self.out.push(*sign),
            Token::UnquotedUrl(url) => self.image(|this| Ok(this.url(url)))?,
            Token::Function(name) => self.function(&lower_case(name), parser, depth)?,
            Token::ParenthesisBlock if depth > 0 => self.block('(', ')', parser, depth)?,
            Token::SquareBracketBlock => self.block('[', ']', parser, depth)?,
            _ => return Err(Rejected),
        }
        Ok(())
    }

    fn block(
        &mut self,
        open: char,
        close: char,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(), Rejected> {
        self.out.push(open);
        inside(parser, |inner| self.components(inner, depth + 1))?;
        self.out.push(close);
        Ok(())
    }

    fn function(
        &mut self,
        name: &str,
        parser: &mut Parser<'_>,
        depth: usize,
    ) -> Result<(), Rejected> {
        match name {
            "url" => self.image(|this| Ok(this.url(&string_argument(parser).ok_or(Rejected)?))),
            "image-set" | "-webkit-image-set" => self.image(|this| {
                this.out.push_str(name);
                inside(parser, |inner| this.image_set(inner))
            }),
            "var" => {
                self.out.push_str("var(");
                inside(parser, |inner| {
                    push_variable(self.out, inner.expect_ident().map_err(|_| Rejected)?)?;
                    if !inner.is_exhausted() {
                        inner.expect_comma().map_err(|_| Rejected)?;
                        self.out.push(',');
                    }
                    self.components(inner, depth + 1)
                })?;
                self.out.push(')');
                Ok(())
            }
            _ => {
                push_identifier(self.out, name);
                self.block('(', ')', parser, depth)
            }
        }
    }

    /// Has `write` write an image, and puts `none` in its place if that says it may not load.
    fn image(
        &mut self,
        write: impl FnOnce(&mut Self) -> Result<bool, Rejected>,
    ) -> Result<(), Rejected> {
        // Or its URLs would count as blocked, though they could never load.
        require(takes_images(self.property))?;
        let start = self.out.len();
        if !write(self)? {
            self.out.truncate(start);
            while self.remote_urls.pop_if(|end| *end > start).is_some() {}
            self.out.push_str("none");
        }
        Ok(())
    }

    /// Writes `url` if it may load, and tells whether it may.
    fn url(&mut self, url: &str) -> bool {
        let answer = (self.style.check_url)(url);
        let url = match &answer {
            UrlAnswer::Keep => url,
            UrlAnswer::Replace(other) => other,
            UrlAnswer::Drop => return false,
        };
        self.out.push_str("url(");
        push_string(self.out, url);
        let is_remote = !url.starts_with("data:") && (url.starts_with("//") || url.contains("://"));
        self.remote_urls.extend(is_remote.then_some(self.out.len()));
        self.out.push(')');
        true
    }

    /// A string is a URL here, so this takes nothing that could yield one later, such as `var()`.
    fn image_set(&mut self, parser: &mut Parser<'_>) -> Result<bool, Rejected> {
        let mut may_load = true;
        self.out.push('(');
        loop {
            parser.skip_whitespace();
            let start = parser.position();
            let Ok(token) = parser.next().cloned() else {
                self.out.push(')');
                return Ok(may_load);
            };
            match token {
                Token::QuotedString(url) | Token::UnquotedUrl(url) => may_load &= self.url(&url),
                Token::Function(name) if name.eq_ignore_ascii_case("url") => {
                    may_load &= self.url(&string_argument(parser).ok_or(Rejected)?);
                }
                Token::Function(name) if name.eq_ignore_ascii_case("type") => {
                    self.out.push_str(" type(");
                    push_string(self.out, &string_argument(parser).ok_or(Rejected)?);
                    self.out.push(')');
                }
                Token::Dimension { unit, .. } => {
                    self.out.push(' ');
                    require(push_number(self.out, parser.slice_from(start), &unit))?;
                }
                Token::Comma => self.out.push(','),
                _ => return Err(Rejected),
            }
        }
    }
}

/// The gate turns down most of what is dropped here, so tests of a whole mail cannot tell which did.
#[cfg(test)]
mod tests {
    use super::*;

    fn written(style: &str) -> String {
        let check_url = &mut |url: &str| match url {
            "no" => UrlAnswer::Drop,
            _ => UrlAnswer::Keep,
        };
        let mut out = String::new();
        StyleWriter { check_url }.attribute(style, &mut out);
        out.replace('"', "'").replace(NO_REFERRER, " $")
    }

    #[test]
    fn a_value_goes_unless_its_tokens_can_be_written_back() {
        for value in [
            "",
            r"#a\;b",
            r"1\px",
            r"1\;",
            "1é",
            "(a)",
            "f(a;)",
            "f(a!important)",
            r"image-set('a' 1\x)",
            "image-set(f('a'))",
        ] {
            assert_eq!(
                written(&format!("background:{value};top:0")),
                "top:0",
                "{value}"
            );
        }
        for opener in ["f(", "var(--a,"] {
            let stays = |depth| !written(&format!("top:{}0", opener.repeat(depth))).is_empty();
            assert!(
                stays(CSS_DEPTH_MAX) && !stays(CSS_DEPTH_MAX + 1),
                "{opener}"
            );
        }
    }

    #[test]
    fn an_image_is_written_whole_or_as_none_and_a_remote_one_again_with_no_referrer() {
        for (value, expected) in [
            (
                "image-set('a' TYPE('b') 1x, URL('c') 2x)",
                "image-set(url('a') type('b') 1x,url('c') 2x)",
            ),
            ("image-set('//a' 1x, 'no' 2x)", "none"),
            ("image-set(url('no') 1x, url('no') 2x)", "none"),
            ("url(data:,a://b)", "url('data:,a://b')"),
            (
                "url(//a), url(no), url(https://b) red",
                "url('//a'),none,url('https://b') red;background:url('//a' $),none,url('https://b' $) red",
            ),
        ] {
            assert_eq!(
                written(&format!("background:{value}")),
                format!("background:{expected}")
            );
        }
    }

    #[test]
    fn each_shadow_loses_its_blur_and_only_a_font_gains_a_cap() {
        assert_eq!(
            written("text-shadow:1px 2px 3px,4px 5px 6px"),
            "text-shadow:1px 2px,4px 5px"
        );
        assert_eq!(written("top:2em;left:/**/2em"), "top:2em;left:2em");
    }
}
