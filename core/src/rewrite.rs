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
use crate::html::search::{TextEnd, find};
use crate::html::{
    Name, Opening, RawName, Scanner, TextKind, decode, escape_text, escaped_text_end,
    pay_for_decoding,
};
use crate::pipeline::Pipeline;
use crate::policy::{AttributeFilter, SVG_NAMES, srcset, urls};
use crate::{Budget, Context, Engine, Policy, Refusal, SanitizedHtml};

const WORK_PER_ATTRIBUTE: usize = 100;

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

/// A tag's name, in lower case.
#[derive(Clone)]
pub struct TagName<'a> {
    pub text: Cow<'a, str>,
    /// Each name that the parser knows has a small one, with which it is quick to look up and to compare.
    pub number: Option<usize>,
}

impl<'a> TagName<'a> {
    #[must_use]
    pub fn new(name: &'a str) -> Self {
        Self::of(RawName::new(name))
    }

    fn of(raw: RawName<'a>) -> Self {
        Name::known(raw).map_or_else(
            || Self {
                text: raw.normalized(),
                number: None,
            },
            Self::known,
        )
    }

    #[inline(always)]
    fn known(name: Name) -> Self {
        Self {
            text: name.known_text().unwrap_or_default().into(),
            number: Some(name.index()),
        }
    }
}

impl PartialEq for TagName<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number && (self.number.is_some() || self.text == other.text)
    }
}

/// What follows a run of text.
pub enum Token<'a> {
    StartTag {
        name: TagName<'a>,
        is_self_closed: bool,
    },
    EndTag(TagName<'a>),
    Comment,
    /// With the tag that the body ends inside, if any.
    End(&'a str),
}

impl<'a> Source<'a> {
    /// The text up to the next token, escaped, and that token. An end tag is most likely that of `innermost`.
    #[inline(always)]
    pub fn read(&mut self, innermost: Option<usize>) -> Result<(Cow<'a, str>, Token<'a>), Spent> {
        let (input, from) = (self.input, self.scanner.at);
        // Most text needs no change, and most tags are spelled in the usual way.
        let plain_end = from + escaped_text_end(&input.as_bytes()[from..]);
        let rest = &input.as_bytes()[plain_end..];
        let token = if let Some(name) = innermost.map(Name::from_index)
            && let Some(after) = name.strip_end_tag(rest)
        {
            self.scanner.at = input.len() - after.len();
            Token::EndTag(TagName::known(name))
        } else if let [_, b'a'..=b'z', ..] = rest
            && let Some((name, after)) = Name::strip_common(rest)
        {
            self.scanner.at = input.len() - after.len();
            self.start_tag(TagName::known(name), plain_end)?
        } else {
            return self.read_any(from, plain_end);
        };
        self.meter.work_on_tokens(2).map_err(Spent)?;
        Ok((input[from..plain_end].into(), token))
    }

    /// Reads on after the name of a tag whose `<` is at `start`.
    #[inline(always)]
    fn start_tag(&mut self, name: TagName<'a>, start: usize) -> Result<Token<'a>, Spent> {
        Ok(match self.scanner.rest_of_tag().map_err(Spent)? {
            Some(is_self_closed) => Token::StartTag {
                name,
                is_self_closed,
            },
            None => Token::End(&self.input[start..]),
        })
    }

    fn read_any(
        &mut self,
        from: usize,
        plain_end: usize,
    ) -> Result<(Cow<'a, str>, Token<'a>), Spent> {
        let input = self.input;
        self.scanner.at = plain_end;
        let (to, token) = loop {
            let Some((start, opening)) = self.scanner.next().map_err(Spent)? else {
                break (input.len(), Token::End(""));
            };
            let token = match opening {
                Opening::StartTag(name) => self.start_tag(TagName::of(name), start)?,
                Opening::EndTag(name) => match self.scanner.rest_of_tag().map_err(Spent)? {
                    Some(_) => Token::EndTag(TagName::of(name)),
                    None => Token::End(&input[start..]),
                },
                Opening::Nothing if !matches!(input.as_bytes()[start..], [_, b'/', _, ..]) => {
                    continue;
                }
                _ => {
                    self.scanner.rest_of_comment();
                    Token::Comment
                }
            };
            break (start, token);
        };
        let text = &input[from..to];
        if to == plain_end {
            return Ok((text.into(), token));
        }
        Ok((self.escaped(text, TextKind::Text)?.into(), token))
    }

    /// Those of the last start tag whose names are `wanted`. The tokenizer has paid for decoding them.
    #[inline]
    pub fn attributes(&self, wanted: impl Fn(&str) -> bool) -> Result<Attributes<'a>, Spent> {
        let mut attributes = Vec::new();
        for attribute in &self.scanner.attributes {
            self.pay(WORK_PER_ATTRIBUTE + attribute.text.len())?;
            let name = attribute.name.normalized();
            if wanted(&name) {
                attributes.push((name, attribute.value()));
            }
        }
        Ok(attributes)
    }

    /// After the start tag of `name`, reads its content if that is no markup, as a script's is not.
    /// It is escaped if it `is_wanted`, and otherwise left out.
    pub fn read_raw_text(&mut self, name: &str, is_wanted: bool) -> Result<String, Spent> {
        let text = self.scanner.raw_text(RawName::new(name));
        self.pay(text.len())?;
        let kind = match name {
            "textarea" | "title" => TextKind::Text,
            _ => TextKind::RawText,
        };
        self.escaped(if is_wanted { text } else { "" }, kind)
    }

    fn escaped(&self, text: &str, kind: TextKind) -> Result<String, Spent> {
        self.pay(text.len())?;
        pay_for_decoding(text, self.meter).map_err(Spent)?;
        let decoded = decode(text, kind);
        if find::<TextEnd>(&*decoded, 0) == decoded.len() {
            return Ok(decoded.into());
        }
        let mut escaped = String::with_capacity(text.len() + text.len() / 8);
        escape_text(&decoded, |piece| escaped.push_str(piece));
        Ok(escaped)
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
