//! The filter of a policy with [`StyledBox`](crate::PolicyOption::StyledBox). It keeps the style sheets
//! and what `html` and `body` say, and hands them to the gate after the content. The gate writes the box.

use std::borrow::Cow;

use fumehood_gate::css::MATCHES_ATTRIBUTE;
use fumehood_gate::{PageTag, Writer};

use super::links::Writes;
use super::matches::Matcher;
use super::page::{self, PageAttributes};
use super::style_memo::{StyleId, StyleNumbers};
use super::{BoxSettings, styles};
use crate::budget::{Meter, Stop};
use crate::css::{AttributeTest, Sheet};
use crate::filter::{
    AsWritten, AttributeChecker, Filtered, Gated, Given, Mender, Output, WORK_PER_CHECK, Written,
};
use crate::html::search::{Return, find};
use crate::html::{Attribute, Namespace, RawName, RawText, Spelling, StartTag, Visitor, tag};
use crate::policy::{Check, Content, ElementRule, KeptAttribute, Origin, Treatment};

/// In a table, a width in percent would let a column squeeze its picture to nothing.
const FIRST_RULES: [(&str, &str); 2] = [
    (":where(img,video)", "max-width:100%"),
    (":where(table) :where(img,video)", "max-width:100cqw"),
];
/// The dark page that a mail's rules for a dark scheme expect.
const DARK_GROUP: &str = "@media (prefers-color-scheme: dark)";
const DARK_PAGE: (&str, &str) = (
    ":where(fumehood-html)",
    "color-scheme:dark!important;background:Canvas;color:CanvasText",
);
/// An image with an `alt` and no source shrinks to its text, as befits only one that is broken.
const BLOCKED_IMAGES: (&str, &str) = (":where(img:not([src],[hidden]))", "display:inline-block");

pub(crate) struct BoxFilter<'a> {
    settings: &'a BoxSettings<'a>,
    meter: &'a Meter<'a>,
    checker: AttributeChecker<'a>,
    mender: Mender<'a, Gated<'a>>,
    /// Whether the policy lets any element take [the short way](Self::open_plain).
    has_plain_elements: bool,
    style_numbers: StyleNumbers,
    /// Keeps its memory from one element to the next.
    classes: String,
    sheet: Sheet,
    matcher: Matcher,
    /// Of `html` and of `body`.
    pages: [PageAttributes; 2],
    text: TextUse,
    /// The `media` of the open `style` element.
    media: String,
    /// Where the content of the last `pre` starts.
    preformatted_start: Option<usize>,
    /// What went wrong where a visitor cannot say so.
    status: Result<(), Stop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TextUse {
    Content,
    Sheet,
    Dropped,
}

/// When an attribute that the policy allows can stay in a box, if not always.
enum Proviso {
    Never,
    IfForced,
    IfLinkLeavesPage,
    IfFragment,
}

impl Proviso {
    #[inline]
    fn of(name: &str) -> Option<Self> {
        match name {
            // It is the box's own, even where the policy allows every `data-` attribute.
            MATCHES_ATTRIBUTE => Some(Self::Never),
            // When a lazy image loads tells its sender how far the page has scrolled.
            "loading" => Some(Self::IfForced),
            // A new tab would show the page again.
            "target" => Some(Self::IfLinkLeavesPage),
            // A browser takes the name after any `#`, which in a whole URL has no prefix.
            "usemap" => Some(Self::IfFragment),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct OpenInBox {
    written: Written,
    hides_text: bool,
}

impl<'a> BoxFilter<'a> {
    /// `tests` are those of an earlier pass; see [`missed_tests`](Self::missed_tests).
    pub(crate) fn new(
        settings: &'a BoxSettings<'a>,
        meter: &'a Meter<'a>,
        tests: &[AttributeTest],
    ) -> Self {
        let (rules, gate) = (settings.filter.rules, settings.filter.policy.gate());
        let writer = Writer::for_mail_box(gate, settings.filter.terms(), meter.input_bytes);
        Self {
            settings,
            meter,
            checker: AttributeChecker::new(rules, settings, meter),
            mender: Mender::new(Gated::new(gate, writer), rules, settings, meter),
            has_plain_elements: !settings.filter.has_attribute_hook()
                && !rules.has_attribute_prefixes(),
            style_numbers: StyleNumbers::default(),
            classes: String::new(),
            sheet: Sheet::new(tests, settings.filter.context.follows_dark_scheme()),
            matcher: Matcher::default(),
            pages: Default::default(),
            text: TextUse::Content,
            media: String::new(),
            preformatted_start: None,
            status: Ok(()),
        }
    }

    /// If an attribute selector came after elements that it may match, the body has to be filtered
    /// once more, with these.
    pub(crate) fn missed_tests(&self) -> Option<Vec<AttributeTest>> {
        let tests = self.sheet.attribute_tests();
        (self.matcher.has_missed(tests) && !self.matcher.is_exhausted()).then(|| tests.to_vec())
    }

    /// `scope` is the [name](super::BoxScope) that no other box has.
    pub(crate) fn finish(
        mut self,
        scope: &str,
        has_blocked: impl FnOnce() -> bool,
    ) -> Result<Filtered, Stop> {
        self.status?;
        let pages = std::mem::take(&mut self.pages);
        let attributes = pages.each_ref().map(PageAttributes::all);
        // What may stay on a `span` may stay on them.
        let [html, body] = attributes
            .each_ref()
            .map(|all| StartTag::new(tag::span, all));
        let rule = self.settings.filter.element(&html);
        for (page_tag, tag) in [(PageTag::Html, &html), (PageTag::Body, &body)] {
            if let Some(element) = &rule.admitted {
                let matches = self.matches(tag)?;
                let (kept, style) = self.attributes(tag, rule, matches)?;
                self.style_numbers.lend(style, &mut self.mender, |mender| {
                    let Gated { writer, values } = &mut mender.output;
                    values.add_checked(&mut writer.page_attributes(page_tag), element, &kept)
                })?;
            }
        }
        let mut hints = Sheet::default();
        (self.settings).add_sheet(&mut hints, &page::hints(&body), "", self.meter)?;

        let Gated { writer, values } = self.mender.finish()?;
        let mut sheet = writer.into_sheet(scope)?;
        for (selector, declarations) in FIRST_RULES
            .into_iter()
            .chain(has_blocked().then_some(BLOCKED_IMAGES))
        {
            sheet.add_rule([selector].into_iter(), declarations);
        }
        if self.sheet.has_dark_rules() {
            sheet.open_group(DARK_GROUP)?;
            sheet.add_rule([DARK_PAGE.0].into_iter(), DARK_PAGE.1);
            sheet.close_group();
        }
        hints.write(&mut sheet, true);
        sheet.break_line();
        let is_whole = self.sheet.write(&mut sheet, !self.matcher.is_exhausted());
        let (html, is_sheet_simplified) = sheet.finish();
        self.meter.check_output(html.as_str().len())?;
        Ok(Filtered {
            html,
            is_simplified: values.is_simplified || is_sheet_simplified || !is_whole,
        })
    }

    /// The short way, for an element that has only classes, a style and attributes that stay as they are.
    /// `None` for any other.
    #[inline]
    fn open_plain(
        &mut self,
        tag: &StartTag<'_>,
        rule: &'a ElementRule,
    ) -> Result<Option<Written>, Stop> {
        let is_changed = !rule.forced.is_empty() || rule.link_rel.is_some() || rule.needs_source;
        if is_changed || tag.is_copy || !self.has_plain_elements {
            return Ok(None);
        }
        let memo = &mut *self.settings.memo.borrow_mut();
        let (classes, declarations);
        let (mut kept, mut class, mut style) = (AsWritten::new(), None, None);
        for attribute in tag.attributes {
            let Some(own) = rule.rule_for(attribute.name) else {
                continue;
            };
            match own.check {
                Check::Classes if own.values.is_none() => class = Some(kept.len()),
                Check::Style if own.values.is_none() => style = Some(kept.len()),
                _ if Proviso::of(&own.name).is_some() => return Ok(None),
                _ if own.is_plain_text() && attribute.spelling == Spelling::Plain => {}
                _ => return Ok(None),
            }
            kept.push((own, attribute));
        }
        self.meter.work(WORK_PER_CHECK * (1 + kept.len()))?;
        let final_value = |text| Attribute {
            name: RawName::new(""),
            text,
            spelling: Spelling::Plain,
        };
        let mut style_id = None;
        if let Some(at) = class {
            let sent = kept[at].1;
            self.meter.work_per_byte(2, sent.text.len())?;
            (self.settings).write_classes(&rule.name, &sent.value(), &mut self.classes);
            classes = final_value(&self.classes);
            kept[at].1 = &classes;
        }
        if let Some(at) = style {
            let sent = kept[at].1;
            let written;
            (written, style_id) = (self.settings).written_style(&sent.value(), memo, self.meter)?;
            declarations = final_value(written);
            kept[at].1 = &declarations;
        }
        if let Some(at) = class.filter(|_| self.classes.is_empty()) {
            kept.remove(at);
        }
        let open = |mender: &mut Mender<'a, _>| mender.open(rule, Given::AsWritten(&kept));
        let written = self.style_numbers.lend(style_id, &mut self.mender, open)?;
        self.meter.check_output(self.mender.output.bytes())?;
        Ok(Some(written))
    }

    /// Those that stay, and which style is among them. `matches` are the numbers of the attribute selectors that `tag` matches.
    fn attributes<'t>(
        &mut self,
        tag: &StartTag<'t>,
        rule: &'t ElementRule,
        matches: String,
    ) -> Result<(Vec<KeptAttribute<'t>>, Option<StyleId>), Stop> {
        let mut kept = self.checker.check(tag, rule)?;
        let style_id = self.settings.last_style.take();
        if tag.attributes.is_empty() && kept.is_empty() {
            return Ok((kept, None));
        }
        let leaves_page =
            |link: &KeptAttribute<'_>| link.name == "href" && !link.value.starts_with('#');
        let may_have_target = kept.iter().any(leaves_page);
        kept.retain_mut(|attribute| {
            if let Cow::Owned(value) = &mut attribute.value
                && has_return(value)
            {
                *value = value.replace('\r', " ");
            }
            match Proviso::of(&attribute.name) {
                Some(Proviso::Never) => false,
                Some(Proviso::IfForced) => attribute.origin == Origin::Policy,
                Some(Proviso::IfLinkLeavesPage) => may_have_target,
                Some(Proviso::IfFragment) => attribute.value.starts_with('#'),
                None => attribute.prefix.is_empty(),
            }
        });

        // What stays of a copy is remembered, but the gate reads its style each time.
        if tag.is_copy
            && let Some(style) = kept.iter().find(|attribute| attribute.name == "style")
        {
            self.meter
                .work_per_byte(styles::WORK_PER_BYTE, style.value.len())?;
        }

        // A link that has lost its URL still looks like one, and leads nowhere.
        if tag.name == tag::a
            && rule.attribute("href").is_some()
            && kept.iter().all(|attribute| attribute.name != "href")
            && tag.attributes.iter().any(|own| own.name.is_named("href"))
        {
            kept.push(rule.added(
                "href",
                ["#", self.settings.filter.id_prefix()].concat().into(),
            ));
        }

        if !matches.is_empty() {
            kept.push(rule.added(MATCHES_ATTRIBUTE, matches.into()));
        }
        Ok((kept, style_id))
    }

    #[inline(always)]
    fn matches(&mut self, tag: &StartTag<'_>) -> Result<String, Stop> {
        let work = self.matcher.work;
        let matches = self.matcher.matches(tag, self.sheet.attribute_tests());
        self.meter.work(self.matcher.work - work).map(|()| matches)
    }
}

impl<'a> Writes<'a> for BoxFilter<'a> {
    fn writer(&mut self) -> &mut Writer<'a> {
        &mut self.mender.output.writer
    }
}

impl Visitor for BoxFilter<'_> {
    type Open = OpenInBox;

    fn open(&mut self, tag: &StartTag<'_>) -> Result<OpenInBox, Stop> {
        self.status?;
        let mut open = OpenInBox::default();
        if self.text != TextUse::Content {
            return Ok(open);
        }
        let (rule, is_html) = (
            self.settings.filter.element(tag),
            tag.namespace == Namespace::Html,
        );
        if rule.treatment == Treatment::Drop || rule.content != Content::Filtered {
            let is_css =
                |kind: Cow<'_, str>| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
            (self.text, open.hides_text) = (TextUse::Dropped, true);
            if is_html && tag.name == tag::style && tag.get("type").is_none_or(is_css) {
                self.text = TextUse::Sheet;
                self.media = tag.get("media").unwrap_or_default().into_owned();
            }
        }
        let is_mathml = tag.namespace == Namespace::MathMl && rule.has_mathml_name;
        if tag.name == tag::svg && rule.is_allowed() {
            (self.text, open.hides_text) = (TextUse::Dropped, true);
        } else if !rule.is_allowed() || !(is_html || is_mathml) {
            return Ok(open);
        }
        let matches = self.matches(tag)?;
        if is_html
            && matches.is_empty()
            && let Some(written) = self.open_plain(tag, rule)?
        {
            open.written = written;
        } else if let (kept, style) = self.attributes(tag, rule, matches)?
            && rule.is_complete(&kept)
        {
            open.written = self.style_numbers.lend(style, &mut self.mender, |mender| {
                mender.open_checked(rule, &kept)
            })?;
        }
        if matches!(tag.name, tag::listing | tag::pre) {
            self.preformatted_start = Some(self.mender.output.bytes());
        }
        Ok(open)
    }

    #[inline(always)]
    fn close(&mut self, open: OpenInBox) {
        if open.hides_text {
            self.text = TextUse::Content;
        }
        self.mender.close(open.written);
    }

    fn text(&mut self, mut escaped: &str) {
        if self.text != TextUse::Content {
            return;
        }
        // A parser skips a line feed that comes first in these.
        if self.preformatted_start == Some(self.mender.output.bytes())
            && let Some(rest) = escaped.strip_prefix('\n')
            && let line_break = self.settings.filter.element(&StartTag::new(tag::br, &[]))
            && line_break.is_allowed()
        {
            self.status = self
                .status
                .and_then(|()| self.mender.open_checked(line_break, &[]).map(drop));
            escaped = rest;
        }
        if self.settings.may_have_return && has_return(escaped) {
            return self.mender.text(&escaped.replace('\r', " "));
        }
        self.mender.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        match self.text {
            TextUse::Content => text.escape(|escaped| self.text(escaped)),
            TextUse::Sheet => {
                let add = |()| {
                    (self.settings).add_sheet(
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

/// A parser would make a line feed of a carriage return, so it becomes the space that it is to CSS.
#[inline(always)]
fn has_return(text: &str) -> bool {
    find::<Return>(text, 0) < text.len()
}
