//! The filter of a policy with [`StyledBox`](crate::PolicyOption::StyledBox). It writes
//!
//! ```text
//! <div class="fumehood-mail" style="contain:…">      clips, and scrolls sideways
//!   <style>…</style>                                  every selector starts with the scope
//!   <section data-fumehood-scope="…">                 no selector can match this or anything outside it
//!     <fumehood-html><fumehood-body>…
//! ```
//!
//! The scope is a `section` because, unlike a `div`, that keeps an `li` of the body from closing an
//! `li` of the page. [`nesting`] sees to it that no other tag closes anything but itself.

mod matches;
mod nesting;
mod page;

use std::borrow::Cow;
use std::fmt::Write;

use self::matches::Matcher;
use self::nesting::{Fit, Nesting, Region, TABLE_PARTS, is_block};
use self::page::PageAttributes;
use super::attributes::AttributeWriter;
use crate::budget::{Meter, Stop};
use crate::css::{
    AttributeTest, BODY_STAND_IN, Census, HTML_STAND_IN, Load, MATCHES_ATTRIBUTE, Sheet,
};
use crate::html::{Namespace, RawText, StartTag, Visitor, escape_attribute, tag};
use crate::policy::{AttributeFilter, Content, ElementRule, KeptAttribute, Origin, Treatment};

/// A browser that does not know `inline-size` keeps the first `contain`.
const BOX_START: &str = concat!(
    r#"<div class="fumehood-mail" style="contain:layout paint style;"#,
    r#"contain:inline-size layout paint style;box-sizing:border-box;width:100%;overflow:auto">"#,
);
const SCOPE_ATTRIBUTE: &str = "data-fumehood-scope";
const BLOCK_STAND_IN: &str = "fumehood-block";
const INLINE_STAND_IN: &str = "fumehood-inline";
/// Of the stand-ins for `html` and `body`, and the scope.
const BOX_DEPTH: usize = 3;

pub(crate) struct BoxFilter<'a> {
    settings: &'a AttributeFilter<'a>,
    meter: &'a Meter<'a>,
    checker: AttributeWriter<'a>,
    content: String,
    sheet: Sheet,
    matcher: Matcher,
    census: Census,
    load: Load,
    /// Of `html` and of `body`.
    pages: [PageAttributes; 2],
    nesting: Nesting,
    /// How many children the innermost written element has.
    children: u32,
    text: TextUse,
    /// The `media` of the open `style` element.
    media: String,
    /// Whether a block that was too deep to write has begun or ended since the last word.
    owes_break: bool,
    /// Where the content of the last written element starts.
    content_start: usize,
    /// What went wrong where a visitor cannot say so.
    status: Result<(), Stop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextUse {
    Content,
    Sheet,
    Dropped,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenInBox<'a> {
    /// The written tag's name, which is empty for a void element, and the state around it.
    written: Option<(&'a str, Nesting, u32)>,
    hides_text: bool,
    is_flattened_block: bool,
}

impl<'a> BoxFilter<'a> {
    /// `tests` are those of an earlier pass; see [`missed_tests`](Self::missed_tests).
    pub(crate) fn new(
        settings: &'a AttributeFilter<'a>,
        meter: &'a Meter<'a>,
        tests: &[AttributeTest],
    ) -> Self {
        Self {
            settings,
            meter,
            checker: AttributeWriter::new(settings.rules, settings, meter),
            content: String::new(),
            sheet: Sheet::with_tests(tests),
            matcher: Matcher::default(),
            census: Census::new(),
            load: Load::default(),
            pages: Default::default(),
            nesting: Nesting::default(),
            children: 0,
            text: TextUse::Content,
            media: String::new(),
            owes_break: false,
            content_start: 0,
            status: Ok(()),
        }
    }

    /// If an attribute selector came after elements that it may match, the body has to be filtered
    /// once more, with these.
    pub(crate) fn missed_tests(&self) -> Option<Vec<AttributeTest>> {
        let tests = self.sheet.attribute_tests();
        (self.matcher.has_missed(tests) && !self.matcher.is_exhausted()).then(|| tests.to_vec())
    }

    /// `scope` is the [name](crate::policy::BoxScope) that no other box has.
    pub(crate) fn finish(mut self, scope: &str) -> Result<String, Stop> {
        self.status?;
        let (content, pages) = (
            std::mem::take(&mut self.content),
            std::mem::take(&mut self.pages),
        );
        let attributes = pages.each_ref().map(PageAttributes::all);
        // What may stay on a `span` may stay on them.
        let [html, body] = attributes
            .each_ref()
            .map(|all| StartTag::new(tag::span, all));
        let rule = self.settings.element(&html);
        self.write_start_tag(HTML_STAND_IN, &html, rule)?;
        self.write_start_tag(BODY_STAND_IN, &body, rule)?;
        let mut hints = Sheet::default();
        self.settings
            .add_sheet(&mut hints, &page::hints(&body), "", self.meter)?;

        let has_blocked = self.meter.blocked() > 0;
        let scope = format!("{SCOPE_ATTRIBUTE}=\"{scope}\"");
        let selector = format!("[{scope}]");
        let mut out =
            String::with_capacity(content.len() + self.sheet.written_bytes(&selector) + 1024);
        // The first rule undoes the page's own, and leaves attributes such as `width` their effect.
        _ = write!(
            out,
            "{BOX_START}<style>{selector} *{{all:revert-layer}}\
             {selector} :where({HTML_STAND_IN},{BODY_STAND_IN},{BLOCK_STAND_IN}):where(:not([hidden])){{display:block}}"
        );
        // An image with an `alt` and no source shrinks to its text, as befits only one that is broken.
        if has_blocked {
            out.extend([
                &selector,
                " :where(img:not([src],[hidden])){display:inline-block}",
            ]);
        }
        hints.write(&selector, &self.census, &mut out);
        out.push('\n');
        if !self.matcher.is_exhausted() {
            self.sheet.write(&selector, &self.census, &mut out);
        }
        _ = write!(
            out,
            "</style><section {scope} style=\"all:unset;display:block\">{}{content}\
             </{BODY_STAND_IN}></{HTML_STAND_IN}></section></div>",
            self.content
        );
        self.meter.check_output(out.len())?;
        // A parser would make a line feed of a carriage return. To CSS it is a space.
        if memchr::memchr(b'\r', out.as_bytes()).is_some() {
            out = out.replace('\r', " ");
        }
        Ok(out)
    }

    /// The name under which `tag` is written here, if it is written.
    fn name_for(&self, tag: &StartTag<'_>, rule: &'a ElementRule) -> Option<&'a str> {
        // With one of its parts unwrapped, a table would push that part's content out.
        let keeps = |&part| {
            self.settings
                .element(&StartTag::new(part, &[]))
                .is_allowed()
        };
        match self.nesting.fit(tag.name) {
            Fit::Itself if tag.name != tag::table || TABLE_PARTS.iter().all(keeps) => {
                Some(&rule.name)
            }
            Fit::Nothing => None,
            _ if is_block(tag.name) => Some(BLOCK_STAND_IN),
            _ => Some(INLINE_STAND_IN),
        }
    }

    /// Returns whether it wrote the tag.
    fn write_start_tag(
        &mut self,
        name: &str,
        tag: &StartTag<'_>,
        rule: &ElementRule,
    ) -> Result<bool, Stop> {
        let mut kept = self.checker.check(tag, rule)?;
        if rule.needs_source && kept.iter().all(|attribute| attribute.name != "src") {
            return Ok(false);
        }
        // A new tab would show the page again.
        let leaves_page =
            |link: &KeptAttribute<'_>| link.name == "href" && !link.value.starts_with('#');
        let may_have_target = kept.iter().any(leaves_page);
        // These two are the box's own, even where the policy allows every `data-` attribute.
        kept.retain_mut(|attribute| match &*attribute.name {
            SCOPE_ATTRIBUTE | MATCHES_ATTRIBUTE => false,
            _ if !attribute.prefix.is_empty() => false,
            // When a lazy image loads tells its sender how far the page has scrolled.
            "loading" => attribute.origin == Origin::Policy,
            "target" => may_have_target,
            // A browser takes the name after any `#`, which in a whole URL has no prefix.
            "usemap" => attribute.value.starts_with('#'),
            "style" => {
                if let Some(rest) = self.load.trim_style(&attribute.value) {
                    attribute.value = rest.into();
                }
                !attribute.value.is_empty()
            }
            "face" => self.load.admit_fonts(&attribute.value),
            _ => true,
        });

        // A link that has lost its URL still looks like one, and leads nowhere.
        if tag.name == tag::a
            && let Some(href) = rule.attribute("href")
            && kept.iter().all(|attribute| attribute.name != "href")
            && tag
                .attributes
                .iter()
                .any(|own| own.name.as_str().eq_ignore_ascii_case("href"))
        {
            kept.push(KeptAttribute {
                prefix: "",
                name: "href".into(),
                value: ["#", self.settings.id_prefix()].concat().into(),
                rule: Some(href),
                origin: Origin::Policy,
            });
        }

        self.count_element(name);
        let out = &mut self.content;
        out.push('<');
        out.push_str(name);
        for attribute in &kept {
            if matches!(&*attribute.name, "class" | "id") {
                attribute
                    .value
                    .split(' ')
                    .for_each(|name| self.census.count_name(name));
            }
            out.push(' ');
            out.push_str(&attribute.name);
            out.push_str("=\"");
            escape_attribute(&attribute.value, |piece| out.push_str(piece));
            out.push('"');
        }
        let work = self.matcher.work;
        let matches = self.matcher.matches(tag, self.sheet.attribute_tests());
        self.meter.work(self.matcher.work - work)?;
        if !matches.is_empty() {
            out.extend([" ", MATCHES_ATTRIBUTE, "=\"", &matches, "\""]);
        }
        out.push('>');
        self.content_start = out.len();
        self.meter.check_output(out.len()).map(|()| true)
    }

    fn write_break(&mut self) {
        self.content.push_str("<br>");
        self.count_element("br");
    }

    fn count_element(&mut self, name: &str) {
        self.children = self.children.saturating_add(1);
        let depth = usize::from(self.nesting.depth) + BOX_DEPTH;
        self.census
            .count_element(name, depth, self.children as usize);
    }
}

impl<'a> Visitor for BoxFilter<'a> {
    type Open = OpenInBox<'a>;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<OpenInBox<'a>, Stop> {
        self.status?;
        let mut open = OpenInBox::default();
        if self.text != TextUse::Content {
            return Ok(open);
        }
        let (rule, is_html) = (self.settings.element(tag), tag.namespace == Namespace::Html);
        if rule.treatment == Treatment::Drop || rule.content != Content::Filtered {
            let is_css =
                |kind: Cow<'_, str>| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
            (self.text, open.hides_text) = (TextUse::Dropped, true);
            if is_html && tag.name == tag::style && tag.get("type").is_none_or(is_css) {
                self.text = TextUse::Sheet;
                self.media = tag.get("media").unwrap_or_default().into_owned();
            }
        }
        if rule.treatment != Treatment::Keep {
            return Ok(open);
        }
        if !is_html {
            let is_mathml = tag.namespace == Namespace::MathMl && rule.has_mathml_name;
            if let Some(inside) = self.nesting.enter_formula(tag.name).filter(|_| is_mathml)
                && self.write_start_tag(&rule.name, tag, rule)?
            {
                let outside = std::mem::replace(&mut self.nesting, inside);
                open.written = Some((&rule.name, outside, std::mem::take(&mut self.children)));
            }
            return Ok(open);
        }
        let Some(name) = self.name_for(tag, rule) else {
            open.is_flattened_block = is_block(tag.name) && !self.nesting.is_table_structure();
            self.owes_break |= open.is_flattened_block;
            return Ok(open);
        };
        if self.write_start_tag(name, tag, rule)? {
            let known = if name == &*rule.name {
                tag.name
            } else {
                tag::nameless
            };
            let end_name = if known.is_void() { "" } else { name };
            open.written = Some((end_name, self.nesting, std::mem::take(&mut self.children)));
            self.nesting = self.nesting.enter(known);
        }
        Ok(open)
    }

    fn close(&mut self, open: OpenInBox<'a>) {
        if open.hides_text {
            self.text = TextUse::Content;
        }
        self.owes_break |= open.is_flattened_block;
        if let Some((name, nesting, children)) = open.written {
            (self.nesting, self.children) = (nesting, children);
            if !name.is_empty() {
                self.content.push_str("</");
                self.content.push_str(name);
                self.content.push('>');
            }
        }
    }

    fn text(&mut self, escaped: &str) {
        let is_blank = || escaped.trim_ascii_start().is_empty();
        if self.text != TextUse::Content || (self.nesting.is_table_structure() && !is_blank()) {
            return;
        }
        let mut text = escaped;
        // A parser skips a line feed that comes first in these.
        if matches!(self.nesting.parent, tag::pre | tag::listing)
            && self.content.len() == self.content_start
            && let Some(rest) = text.strip_prefix('\n')
        {
            self.write_break();
            text = rest;
        }
        // The break goes right before the word, wherever an engine has cut the text into pieces.
        if self.owes_break && !is_blank() && self.nesting.region == Region::Html {
            let (space, words) = text.split_at(text.len() - text.trim_ascii_start().len());
            self.content.push_str(space);
            self.write_break();
            (text, self.owes_break) = (words, false);
        }
        self.content.push_str(text);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        match self.text {
            TextUse::Content => text.escape(|escaped| self.text(escaped)),
            TextUse::Sheet => {
                let add = |()| {
                    self.settings.add_sheet(
                        &mut self.sheet,
                        &text.decoded(),
                        &self.media,
                        self.meter,
                    )
                };
                self.status = self.status.and_then(add);
            }
            TextUse::Dropped => {}
        }
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        self.pages[usize::from(tag.name == tag::body)].merge(tag);
    }
}
