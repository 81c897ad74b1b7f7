//! An untrusted rewrite in front of a policy, for the npm package's layer for sanitize-html. It is no
//! part of the public API.
//!
//! A rewrite reads a body's tags and text as they were typed, and writes any markup that it likes. That
//! markup is then cleaned as a stranger's is, and both stages spend one budget.

#![expect(
    missing_debug_implementations,
    reason = "these types hold a stranger's text"
)]

use std::borrow::Cow;

use fumehood_gate::Shape;
pub use fumehood_gate::{escape_value, unescape};

use crate::budget::{Meter, Stop};
use crate::html::{
    Opening, RawName, Scanner, TextKind, decode, decoding_work, escape_text, escaped_text_end,
};
use crate::pipeline::Pipeline;
use crate::policy::{AttributeFilter, SVG_NAMES, srcset, urls};
use crate::{Budget, Context, Engine, Policy, Refusal, SanitizedHtml};

/// Cleans what `rewrite` makes of `raw`.
///
/// # Errors
///
/// If the two stages together pass a limit of `budget`.
pub fn clean(
    raw: &str,
    policy: &Policy,
    budget: &Budget,
    rewrite: impl FnOnce(&mut Source<'_>) -> Result<String, Spent>,
) -> Result<SanitizedHtml, Refusal> {
    let limit_bytes = budget.input_bytes;
    if raw.len() > limit_bytes {
        return Err(Refusal::TooLarge { limit_bytes });
    }
    let (context, meter) = (&Context::new(), &Meter::new(budget, raw.len()));
    let mut source = Source {
        input: raw,
        scanner: Scanner::new(raw, meter),
        settings: &AttributeFilter::new(policy, context),
        meter,
    };
    let pipeline = Pipeline {
        policy,
        engine: Engine::Auto,
        context,
        meter,
    };
    let markup = rewrite(&mut source).map_err(|Spent(stop)| stop);
    let html = markup.and_then(|markup| pipeline.run(&markup));
    html.map_err(|stop| stop.refusal(budget).unwrap_or(Refusal::Bug))
}

/// The budget has run out. It is the error of every method of [`Source`].
#[derive(Clone, Copy)]
pub struct Spent(Stop);

/// Names in lower case, and decoded values.
pub type Attributes<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// The body, and the meter.
pub struct Source<'a> {
    input: &'a str,
    scanner: Scanner<'a>,
    settings: &'a AttributeFilter<'a>,
    meter: &'a Meter<'a>,
}

/// What follows a run of text. Names are in lower case.
pub enum Token<'a> {
    StartTag {
        name: Cow<'a, str>,
        is_self_closed: bool,
    },
    EndTag(Cow<'a, str>),
    Comment,
    /// With the tag that the body ends inside, if any.
    End(&'a str),
}

impl<'a> Source<'a> {
    /// The text up to the next token, escaped, and that token.
    #[inline]
    pub fn read(&mut self) -> Result<(Cow<'a, str>, Token<'a>), Spent> {
        let (input, from) = (self.input, self.scanner.at);
        let (to, token) = loop {
            let Some((start, opening)) = self.scanner.next().map_err(Spent)? else {
                break (input.len(), Token::End(""));
            };
            let token = match opening {
                Opening::StartTag(name) => self.rest_of_tag()?.map(|is_self_closed| {
                    let name = name.normalized();
                    Token::StartTag {
                        name,
                        is_self_closed,
                    }
                }),
                Opening::EndTag(name) => {
                    (self.rest_of_tag()?).map(|_| Token::EndTag(name.normalized()))
                }
                Opening::Nothing if !matches!(input.as_bytes()[start..], [_, b'/', _, ..]) => {
                    continue;
                }
                _ => {
                    self.scanner.rest_of_comment();
                    Some(Token::Comment)
                }
            };
            break (start, token.unwrap_or(Token::End(&input[start..])));
        };
        Ok((self.escaped(&input[from..to], TextKind::Text)?, token))
    }

    #[inline]
    fn rest_of_tag(&mut self) -> Result<Option<bool>, Spent> {
        self.scanner.rest_of_tag().map_err(Spent)
    }

    /// Those of the last start tag.
    #[inline]
    pub fn attributes(&self) -> Result<Attributes<'a>, Spent> {
        let mut attributes = Vec::with_capacity(self.scanner.attributes.len());
        for attribute in &self.scanner.attributes {
            self.pay(100 + decoding_work(attribute.text.as_bytes()))?;
            attributes.push((attribute.name.normalized(), attribute.value()));
        }
        Ok(attributes)
    }

    /// After the start tag of `name`, reads its content if that is no markup, as a script's is not.
    /// It is escaped if it `is_wanted`, and otherwise left out.
    pub fn read_raw_text(&mut self, name: &str, is_wanted: bool) -> Result<Cow<'a, str>, Spent> {
        let text = self.scanner.raw_text(RawName::new(name));
        self.pay(text.len())?;
        let kind = match name {
            "textarea" | "title" => TextKind::Text,
            _ => TextKind::RawText,
        };
        self.escaped(if is_wanted { text } else { "" }, kind)
    }

    #[inline]
    fn escaped(&self, text: &'a str, kind: TextKind) -> Result<Cow<'a, str>, Spent> {
        if text.is_empty()
            || (kind == TextKind::Text && escaped_text_end(text.as_bytes()) == text.len())
        {
            return Ok(text.into());
        }
        self.pay(text.len().saturating_add(decoding_work(text.as_bytes())))?;
        let mut escaped = String::with_capacity(text.len() + text.len() / 8);
        escape_text(&decode(text, kind), |piece| escaped.push_str(piece));
        Ok(escaped.into())
    }

    /// Pays for about `nanoseconds` of work.
    #[inline]
    pub fn pay(&self, nanoseconds: usize) -> Result<(), Spent> {
        self.meter.work(nanoseconds).map_err(Spent)
    }

    /// Holds what has been written so far to the limit on output.
    #[inline]
    pub fn check_output(&self, markup: &str) -> Result<(), Spent> {
        self.meter.check_output(markup.len()).map_err(Spent)
    }

    /// Whether the policy will keep the element `name`.
    #[must_use]
    pub fn keeps(&self, name: &str) -> bool {
        (self.settings.rules.element_named(name, self.settings)).is_allowed()
    }
}

/// Whether the element `name` has no end tag.
#[must_use]
pub fn is_void(name: &str) -> bool {
    Shape::is_void_name(name)
}

/// Whether a policy takes the element `name` only as a part of an SVG figure.
#[must_use]
pub fn is_svg(name: &str) -> bool {
    SVG_NAMES.split(' ').any(|own| own == name)
}

/// In lower case, as a browser finds it.
#[must_use]
pub fn scheme(url: &str) -> Option<Cow<'_, str>> {
    urls::split_scheme(url).map(|(scheme, _)| scheme)
}

/// Whether a browser reads `url` as it does `//host/path`.
#[must_use]
pub fn is_scheme_relative(url: &str) -> bool {
    urls::is_scheme_relative(url)
}

/// A `srcset` with only the candidates whose URL `stays`.
pub fn retain_candidates(set: &str, stays: impl Fn(&str) -> bool) -> String {
    let mut kept = String::new();
    for candidate in srcset::parse(set).filter(|each| each.is_useful() && stays(each.url)) {
        candidate.append_with_url(candidate.url, &mut kept);
    }
    kept
}
