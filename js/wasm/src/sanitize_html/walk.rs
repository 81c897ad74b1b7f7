//! Keeps, discards or escapes each element, and runs the caller's filters.

use std::borrow::Cow;
use std::mem;

use fumehood_core::rewrite::{Source, Spent, TagName, Token, escape_value, is_void, unescape};

use super::attributes::AttributeRules;
use super::nesting::Nesting;
use super::plain_tags::PlainTags;
use super::rules::{Rules, TagRules, call};
use super::transform::{StartTag, flatten, push_name};

/// The elements that a frame's `mediaChildren` lists.
#[rustfmt::skip]
const MEDIA: [&str; 9] = ["audio", "embed", "iframe", "img", "map", "object", "picture", "svg", "video"];
const WORK_PER_TAG: usize = 100;
/// For each open element that an end tag is compared with.
const WORK_PER_COMPARISON: usize = 4;

/// What the options make of `source`, which has this many `bytes`.
pub(super) fn rewrite(
    rules: &Rules,
    source: &mut Source<'_>,
    bytes: usize,
) -> Result<String, Spent> {
    let mut walk = Walk {
        rules,
        source,
        markup: String::with_capacity(bytes),
        open: Vec::new(),
        text: String::new(),
        is_past_html: false,
    };
    loop {
        let innermost = walk.open.last().and_then(|open| open.name.number);
        let (text, token) = walk.source.read(innermost)?;
        walk.add_text(&text)?;
        match token {
            Token::StartTag {
                name,
                is_self_closed,
            } => walk.start_tag(name, is_self_closed)?,
            Token::EndTag(name) => walk.end_tag(name)?,
            Token::Comment => {}
            Token::End(unfinished) => return walk.finish(unfinished),
        }
        walk.source.check_output(&walk.markup)?;
    }
}

struct Walk<'w, 'a> {
    rules: &'w Rules,
    source: &'w mut Source<'a>,
    markup: String,
    open: Vec<Element<'w, 'a>>,
    /// For `exclusiveFilter`: all text so far.
    text: String,
    /// For `enforceHtmlBoundary`.
    is_past_html: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Escaped,
    Unwrapped,
    /// It goes with all that is inside it.
    Dropped,
}

#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
struct Element<'w, 'a> {
    /// As the author wrote it, and as a transform has changed it.
    name: TagName<'a>,
    new_name: Option<Box<str>>,
    nesting: Nesting,
    fate: Fate,
    is_foreign: bool,
    is_in_figure: bool,
    shows_text: bool,
    /// Whether a transform has put a text of its own in place of all that is inside.
    has_new_text: bool,
    frame: Option<Box<Frame>>,
    /// If its end tag is all that is left to do.
    plain: Option<&'w PlainTags>,
}

impl<'a> Element<'_, 'a> {
    fn new(name: TagName<'a>, nesting: Nesting) -> Self {
        Self {
            name,
            new_name: None,
            nesting,
            fate: Fate::Dropped,
            is_foreign: false,
            is_in_figure: false,
            shows_text: false,
            has_new_text: false,
            frame: None,
            plain: None,
        }
    }
}

/// What `exclusiveFilter` is told.
struct Frame {
    attributes: Vec<String>,
    media_children: String,
    text_start: usize,
    /// Where its start tag begins and ends in the markup.
    tag_span: (usize, usize),
}

impl<'w, 'a> Walk<'w, 'a> {
    #[inline(always)]
    fn start_tag(&mut self, name: TagName<'a>, is_self_closed: bool) -> Result<(), Spent> {
        let rules = self.rules;
        self.source.pay(WORK_PER_TAG)?;
        let own = rules.of_tag(&name);
        let nesting = own.map_or_else(|| Nesting::of_unlisted(&name.text), |own| own.nesting);
        while (self.open.last()).is_some_and(|innermost| nesting.ends(innermost.nesting)) {
            self.close(false)?;
        }
        // Most tags are only copied, without their attributes. This is what the long way makes of those.
        let is_plain = |parent: &Element<'_, '_>| {
            parent.fate == Fate::Kept
                && !(parent.is_foreign || parent.is_in_figure || parent.has_new_text)
        };
        if let Some(tags) = own.and_then(|own| own.plain.as_ref())
            && !(is_self_closed || self.is_past_html)
            && self.open.len() < rules.nesting_limit
            && self.open.last().is_none_or(is_plain)
        {
            tags.write_start(&mut self.markup);
            self.open.push(Element {
                plain: Some(tags),
                fate: Fate::Kept,
                shows_text: true,
                ..Element::new(name, nesting)
            });
            return Ok(());
        }
        self.open(Element::new(name, nesting), own, is_self_closed)
    }

    #[inline(never)]
    fn open(
        &mut self,
        mut element: Element<'w, 'a>,
        own: Option<&TagRules>,
        is_self_closed: bool,
    ) -> Result<(), Spent> {
        let (rules, nesting, name) = (self.rules, element.nesting, &element.name);
        if rules.on_open_tag {
            let arguments = flatten(&[&name.text], &self.source.attributes(|_| true)?);
            call("onOpenTag", arguments, self.source)?;
        }
        if rules.has_html_boundary && name.text == "html" {
            (self.markup, self.open, self.is_past_html) = Default::default();
        }
        let parent = self.open.last();
        let is_in_foreign = parent.is_some_and(|parent| parent.is_foreign);
        element.is_foreign = nesting.is_foreign.unwrap_or(is_in_foreign);
        element.is_in_figure = parent.is_some_and(|parent| parent.is_in_figure);
        element.has_new_text = parent.is_some_and(|parent| parent.has_new_text);
        if !self.is_past_html && parent.is_none_or(|parent| parent.fate != Fate::Dropped) {
            self.write_start_tag(&mut element, own)?;
        }
        let may_close_itself = is_in_foreign || element.is_foreign || rules.closes_any_tag;
        let is_empty = nesting.is_void || (is_self_closed && may_close_itself);
        // What stands in a frame is for browsers that show none, and so is markup once the frame has gone.
        let is_fallback = element.fate == Fate::Unwrapped && element.name.text == "iframe";
        if nesting.is_raw_text && !(is_empty || is_in_foreign || is_fallback) {
            let text = (self.source).read_raw_text(&element.name.text, element.shows_text)?;
            self.open.push(element);
            return self.add_text(&text);
        }
        self.open.push(element);
        if is_empty { self.close(false) } else { Ok(()) }
    }

    /// Decides the fate of `element`, whose `own` rules these are.
    fn write_start_tag(
        &mut self,
        element: &mut Element<'w, 'a>,
        own: Option<&TagRules>,
    ) -> Result<(), Spent> {
        let rules = self.rules;
        let transforms = [
            (
                &*element.name.text,
                own.and_then(|own| own.transform.as_ref()),
            ),
            ("*", rules.every_tag.transform.as_ref()),
        ];
        let is_transformed = transforms[0].1.is_some() || transforms[1].1.is_some();
        let mut tag = StartTag {
            name: Cow::Borrowed(&element.name.text),
            attributes: Vec::new(),
            text: None,
        };
        let mut own = own;
        if is_transformed {
            tag.attributes = self.source.attributes(|_| true)?;
            for (key, transform) in transforms {
                transform.map_or(Ok(()), |by| tag.transform(key, by, self.source))?;
            }
            (own, element.new_name) = (
                rules.of_tag(&TagName::new(&tag.name)),
                Some((*tag.name).into()),
            );
        }

        let is_allowed = own.is_some_and(|own| own.is_allowed)
            || (rules.allows_any_tag && (element.is_in_figure || self.source.keeps(&tag.name)));
        element.fate = self.fate(is_allowed, own.is_some_and(|own| own.is_non_text));
        element.is_in_figure |= element.is_foreign && tag.name == "svg";
        element.shows_text = element.fate != Fate::Dropped && (is_allowed || !self.discards_text());
        if let Fate::Kept | Fate::Escaped = element.fate {
            let start = self.markup.len();
            let attribute_rules = AttributeRules::new(rules, own);
            let is_told = rules.exclusive_filter || rules.escapes_attributes;
            if !is_transformed && (is_told || !attribute_rules.allow_none()) {
                tag.attributes =
                    (self.source).attributes(|name| is_told || attribute_rules.lists(name))?;
            }
            let as_written = rules.exclusive_filter.then(|| tag.attributes.clone());
            let keeps_all = element.fate == Fate::Escaped && rules.escapes_attributes;
            if !(tag.attributes.is_empty() || keeps_all) {
                attribute_rules.apply(&mut tag.attributes, self.source)?;
            }
            if element.fate == Fate::Kept {
                tag.write(&mut self.markup, |_| false);
                self.markup.push('>');
            } else {
                let mut typed = String::new();
                tag.write(&mut typed, |name| {
                    !keeps_all && !rules.may_be_empty.has(name)
                });
                let is_self_closing = own.is_some_and(|own| own.is_self_closing);
                typed.push_str(if is_self_closing { " />" } else { ">" });
                escape_value(&typed, &mut self.markup);
            }
            if let Some(mut told) = as_written {
                // Of a tag that may have no attributes, the filter is told all, so that it can go by a class.
                if !attribute_rules.allow_none() {
                    let mut kept = tag.attributes.iter().peekable();
                    told.retain(|(name, _)| kept.next_if(|(other, _)| other == name).is_some());
                }
                element.frame = Some(Box::new(Frame {
                    attributes: flatten(&[], &told),
                    media_children: String::new(),
                    text_start: self.text.len(),
                    tag_span: (start, self.markup.len()),
                }));
            }
        }
        if let Some(text) = &tag.text {
            let mut escaped = String::new();
            escape_value(text, &mut escaped);
            self.write_text(&escaped, Some(&tag.name))?;
            element.has_new_text = true;
        }
        Ok(())
    }

    fn fate(&self, is_allowed: bool, is_non_text: bool) -> Fate {
        let rules = self.rules;
        let is_in_escaped = (self.open.last()).is_some_and(|parent| parent.fate == Fate::Escaped);
        let is_too_deep = self.open.len() >= rules.nesting_limit;
        if is_allowed && !is_too_deep && !(is_in_escaped && rules.reaches_content) {
            Fate::Kept
        } else if rules.escapes {
            Fate::Escaped
        } else if is_non_text {
            Fate::Dropped
        } else {
            Fate::Unwrapped
        }
    }

    /// Whether text goes unless its own element is allowed.
    fn discards_text(&self) -> bool {
        self.rules.reaches_content && !self.rules.escapes
    }

    #[inline(always)]
    fn add_text(&mut self, escaped: &str) -> Result<(), Spent> {
        if escaped.is_empty() {
            return Ok(());
        }
        let is_shown = match self.open.last() {
            Some(parent) => parent.shows_text && !parent.has_new_text,
            None => !self.is_past_html && (self.rules.allows_any_tag || !self.discards_text()),
        };
        if is_shown {
            self.write_text(escaped, None)?;
        }
        Ok(())
    }

    /// The text is in the innermost element, unless `tag` names another.
    #[inline(always)]
    fn write_text(&mut self, escaped: &str, tag: Option<&str>) -> Result<(), Spent> {
        if self.rules.exclusive_filter {
            self.text.push_str(&unescape(escaped));
        }
        if self.rules.text_filter {
            let tag = tag.or(self.open.last().map(|parent| &*parent.name.text));
            let arguments = vec![escaped.into(), tag.unwrap_or_default().into()];
            (self.markup).extend(call("textFilter", arguments, self.source)?);
        } else if escaped == "\n" {
            // That is one piece of text in six.
            self.markup.push('\n');
        } else {
            self.markup.push_str(escaped);
        }
        Ok(())
    }

    #[inline(always)]
    fn end_tag(&mut self, name: TagName<'a>) -> Result<(), Spent> {
        let innermost = self.open.last().filter(|open| open.name == name);
        let Some(tags) = innermost.and_then(|open| open.plain) else {
            return self.any_end_tag(name);
        };
        tags.write_end(&mut self.markup);
        self.open.truncate(self.open.len() - 1);
        Ok(())
    }

    #[inline(never)]
    fn any_end_tag(&mut self, name: TagName<'a>) -> Result<(), Spent> {
        let within = self.open.iter().rev().position(|open| open.name == name);
        let compared = within.unwrap_or(self.open.len());
        (self.source).pay(compared.saturating_mul(WORK_PER_COMPARISON + name.text.len() / 2))?;
        match (within, &*name.text) {
            (Some(within), _) => (0..=within).try_for_each(|count| self.close(count == within)),
            (None, "br" | "p") => self.stray_end_tag(name),
            (None, _) => Ok(()),
        }
    }

    /// A browser supplies the start tag of a `br` or a `p`.
    #[cold]
    fn stray_end_tag(&mut self, name: TagName<'a>) -> Result<(), Spent> {
        let is_void = name.text == "br";
        self.start_tag(name, false)?;
        if is_void { Ok(()) } else { self.close(false) }
    }

    /// Ends the innermost element.
    fn close(&mut self, has_end_tag: bool) -> Result<(), Spent> {
        let mut element = self.open.pop().expect("only an open element is closed");
        if self.rules.on_close_tag {
            let end_tag = if has_end_tag { "typed" } else { "implied" };
            call(
                "onCloseTag",
                vec![element.name.text.to_string(), end_tag.into()],
                self.source,
            )?;
        }
        self.is_past_html |= self.rules.has_html_boundary && element.name.text == "html";
        if let Some(frame) = element.frame.take()
            && self.exclude(&element.name.text, *frame)?
        {
            return Ok(());
        }
        let name = element.new_name.as_deref().unwrap_or(&element.name.text);
        let is_void = (element.new_name.as_deref()).map_or(element.nesting.is_void, is_void);
        match element.fate {
            Fate::Kept if !is_void => {
                self.markup.push_str("</");
                push_name(name, &mut self.markup);
                self.markup.push('>');
            }
            Fate::Escaped if has_end_tag && !is_void => {
                escape_value(&["</", name, ">"].concat(), &mut self.markup);
            }
            _ => {}
        }
        Ok(())
    }

    /// Asks `exclusiveFilter` about the element that ends here. Returns whether its start tag has gone.
    fn exclude(&mut self, name: &str, frame: Frame) -> Result<bool, Spent> {
        let (start, end) = frame.tag_span;
        let text = self.text[frame.text_start..].to_owned();
        let mut arguments = vec![name.into(), text, frame.media_children, start.to_string()];
        arguments.extend(frame.attributes);
        match call("exclusiveFilter", arguments, self.source)?
            .first()
            .map(String::as_str)
        {
            None => {
                let parent = self.open.last_mut().and_then(|open| open.frame.as_mut());
                if let Some(parent) = parent.filter(|_| MEDIA.contains(&name)) {
                    parent.media_children.extend([name, " "]);
                }
                return Ok(false);
            }
            Some("tag") => {
                self.source.pay((self.markup.len() - end) / 4)?;
                self.markup.drain(start..end);
            }
            Some(_) => {
                self.markup.truncate(start);
                self.text.truncate(frame.text_start);
            }
        }
        Ok(true)
    }

    fn finish(&mut self, unfinished_tag: &str) -> Result<String, Spent> {
        while !self.open.is_empty() {
            self.close(false)?;
        }
        if self.rules.escapes && !self.is_past_html {
            escape_value(unfinished_tag, &mut self.markup);
        }
        Ok(mem::take(&mut self.markup))
    }
}
