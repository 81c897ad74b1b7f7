//! Marks the links whose text names another host than the one that they lead to.
//!
//! That is known only at a link's end, so the mark is added to a start tag that has been written.

use std::borrow::Cow;
use std::ops::Range;

use fumehood_gate::Writer;

use super::lines::BLOCKS;
use crate::budget::{Meter, Stop};
use crate::filter::{Filter, Gated};
use crate::html::search::{NotSpace, find};
use crate::html::{Attribute, RawName, RawText, Spelling, StartTag, Visitor, tag};
use crate::policy::{AttributeFilter, LEADS_TO_ATTRIBUTE, PolicyOption, urls};
use crate::text::has_no_width;

/// So much of a link's text is read.
const TEXT_MAX_BYTES: usize = 512;
const WORK_PER_PARSED_BYTE: usize = 16;
const WORK_PER_PARSE: usize = 500;

/// With any of two letters, the endings that make a host of a bare word.
const DOMAINS: [&str; 20] = [
    "app", "bank", "biz", "cloud", "club", "com", "dev", "edu", "example", "gov", "info", "net",
    "online", "org", "shop", "site", "store", "top", "xyz", "рф",
];
/// Two letters that more often end the name of a file.
const EXTENSIONS: [&str; 10] = ["cc", "cs", "db", "gz", "js", "md", "py", "rs", "sh", "ts"];

/// A last stage, which feeds the gate.
pub(crate) trait Writes<'a>: Visitor {
    fn writer(&mut self) -> &mut Writer<'a>;
}

impl<'a> Writes<'a> for Filter<'a, Gated<'a>> {
    fn writer(&mut self) -> &mut Writer<'a> {
        &mut self.mender.output.writer
    }
}

pub(crate) struct LinkMarker<'a, V> {
    next: V,
    settings: &'a AttributeFilter<'a>,
    meter: &'a Meter<'a>,
    /// A link can be within another, in a table.
    open: Vec<Link>,
    /// The `href` of each of those as it was sent, and then its text.
    written: String,
    /// What went wrong at the end of a link, where a visitor cannot say so.
    status: Result<(), Stop>,
}

struct Link {
    /// Where its start tag is in the output.
    place: usize,
    /// In `written`. Its text follows.
    href: Range<usize>,
    spelling: Spelling,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenLink<Next> {
    next: Next,
    is_link: bool,
    parts_words: bool,
}

impl<'a, V: Writes<'a>> LinkMarker<'a, V> {
    pub(crate) fn new(settings: &'a AttributeFilter<'a>, meter: &'a Meter<'a>, next: V) -> Self {
        Self {
            next,
            settings,
            meter,
            open: Vec::new(),
            written: String::with_capacity(TEXT_MAX_BYTES),
            status: Ok(()),
        }
    }

    /// Gives back the next stage.
    pub(crate) fn finish(self) -> Result<V, Stop> {
        self.status.map(|()| self.next)
    }

    /// If `tag` is a link that has been written somewhere after `from`, that link.
    fn link(&mut self, tag: &StartTag<'_>, from: usize) -> Option<Link> {
        let href = tag
            .attributes
            .iter()
            .find(|own| own.name.is_named("href"))?;
        self.meter.note_work(href.text.len() / 8);
        let written = &self.next.writer().markup()[from..];
        let at = memchr::memrchr(b'<', written.as_bytes())?;
        (written[at..].starts_with("<a ") && self.settings.has(PolicyOption::RepairMail)).then(
            || {
                let start = self.written.len();
                self.written.push_str(href.text);
                Link {
                    place: from + at,
                    href: start..self.written.len(),
                    spelling: href.spelling,
                }
            },
        )
    }

    fn close_link(&mut self) -> Result<(), Stop> {
        let Some(link) = self.open.pop() else {
            return Ok(());
        };
        let href = Attribute {
            name: RawName::new("href"),
            text: &self.written[link.href.clone()],
            spelling: link.spelling,
        };
        let host = misleading_host(
            &href,
            &self.written[link.href.end..],
            self.settings,
            self.meter,
        );
        self.written.truncate(link.href.start);
        if let Some(host) = host?
            && let rule = self.settings.element(&StartTag::new(tag::a, &[]))
            && let Some(mark) = rule.attribute(LEADS_TO_ATTRIBUTE)
            && let Some(mark) = &mark.admitted
        {
            let writer = self.next.writer();
            // All that follows the start tag has to move.
            self.meter
                .work_on_bytes(writer.markup().len() - link.place)?;
            writer.add_to_link(link.place, mark, &host)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn note_text(&mut self, escaped: &str) {
        if let Some(link) = self.open.last() {
            self.add_text(escaped, link.href.end + TEXT_MAX_BYTES);
        }
    }

    /// Adds to `written` until that is `end` bytes long.
    fn add_text(&mut self, escaped: &str, end: usize) {
        // Of an indent, one character says as much as all.
        let escaped = &escaped[find::<NotSpace>(escaped, 0).saturating_sub(1)..];
        // Padding must not push the host out of sight.
        let own = escaped.chars().filter(|own| !has_no_width(*own));
        for character in own.map(|own| if own.is_whitespace() { ' ' } else { own }) {
            if self.written.len() >= end {
                break;
            } else if character != ' ' || !self.written.ends_with(' ') {
                self.written.push(character);
            }
        }
    }
}

impl<'a, V: Writes<'a>> Visitor for LinkMarker<'a, V> {
    type Open = OpenLink<V::Open>;

    #[inline(always)]
    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        self.status?;
        let from = self.next.writer().markup().len();
        let next = self.next.open(tag)?;
        let parts_words = tag.name == tag::br || BLOCKS.contains(tag.name);
        if parts_words {
            self.note_text(" ");
        }
        let link = (tag.name == tag::a).then(|| self.link(tag, from)).flatten();
        let is_link = link.map(|link| self.open.push(link)).is_some();
        Ok(OpenLink {
            next,
            is_link,
            parts_words,
        })
    }

    #[inline(always)]
    fn close(&mut self, open: Self::Open) {
        if open.is_link {
            self.status = self.status.and_then(|()| self.close_link());
        } else if open.parts_words {
            self.note_text(" ");
        }
        self.next.close(open.next);
    }

    #[inline(always)]
    fn text(&mut self, escaped: &str) {
        self.note_text(escaped);
        self.next.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        self.next.raw_text(text);
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.next.page_tag(tag);
    }
}

/// The host that `href` leads to, if `text` names another.
fn misleading_host(
    href: &Attribute<'_>,
    text: &str,
    settings: &AttributeFilter<'_>,
    meter: &Meter<'_>,
) -> Result<Option<String>, Stop> {
    if !text.trim_end_matches([' ', '.']).contains('.') {
        return Ok(None);
    }
    let text = text.replace("&nbsp;", " ").to_lowercase();
    // Chinese and Japanese have no spaces around an address.
    let words = text.split(|own| matches!(own, ' ' | ';' | '(' | '\u{3000}'..));
    let mut named = words.filter_map(named_host).peekable();
    if named.peek().is_none() {
        return Ok(None);
    }
    let host_of = |url: &str, base| {
        meter.work(WORK_PER_PARSE + url.len() * WORK_PER_PARSED_BYTE)?;
        let url = urls::parse(url, base, meter)?;
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok::<_, Stop>(url.and_then(|url| Some(url.host_str()?.trim_end_matches('.').to_owned())))
    };
    let href = href.value();
    let href = match urls::trim(&href) {
        href if urls::is_scheme_relative(href) => Cow::Owned(["https:", href].concat()),
        href => Cow::Borrowed(href),
    };
    let Some(target) = host_of(&href, settings.base())? else {
        return Ok(None);
    };
    for named in named {
        let Some(named) = host_of(&["https://", named].concat(), None)? else {
            continue;
        };
        // Whoever has a domain has the hosts under it.
        let above = target.strip_suffix(named.strip_prefix("www.").unwrap_or(&named));
        if !above.is_some_and(|rest| rest.is_empty() || rest.ends_with('.')) {
            return Ok(Some(target));
        }
    }
    Ok(None)
}

/// `word` is in lower case. Of `https://a.example@b.example`, a reader takes the first.
fn named_host(word: &str) -> Option<&str> {
    let word = word.trim_matches(|own: char| !own.is_alphanumeric());
    let after_scheme = word.split_once("://").map(|(_, rest)| rest);
    let label = word
        .split_once(':')
        .filter(|(label, _)| !label.contains('.'));
    let rest = after_scheme.or(label.map(|(_, rest)| rest)).unwrap_or(word);
    let end = rest.find(|own: char| !own.is_alphanumeric() && !matches!(own, '.' | '-'));
    let (host, after) = rest.split_at(end.unwrap_or(rest.len()));
    let (_, ending) = host.rsplit_once('.')?;
    let is_country = ending.len() == 2 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_domain = DOMAINS.contains(&ending) || (is_country && !EXTENSIONS.contains(&ending));
    let is_bare_host = (is_domain || host.starts_with("www.")) && !after.contains('@');
    (after_scheme.is_some() || is_bare_host).then_some(host)
}
