//! The box in which a mail keeps its styles and its sheet:
//!
//! ```text
//! <div class="fumehood-mail" style="contain:…">      clips, and scrolls what is too large
//!   <style>…</style>                                  every selector starts with the scope
//!   <section data-fumehood-scope="…">                 no selector can match this or anything outside it
//!     <fumehood-html><fumehood-body>…
//! ```
//!
//! The scope is a `section` because, unlike a `div`, that keeps an `li` of the body from closing an
//! `li` of the page.

use std::ops::Range;

use smallvec::SmallVec;

use crate::css::{self, COUNTERS, Census};
use crate::limits::{CSS_DEPTH_MAX, SHEET_PARTS_MAX, SHEET_STEPS_MAX};
use crate::nesting::Role;
use crate::rejection::{Check, require, spend};
use crate::values::Body;
use crate::{Attributes, Gate, Nesting, Outline, Rejection, Terms, Verified, Writer};

/// The attribute whose value tells one box from all others.
pub const SCOPE_ATTRIBUTE: &str = "data-fumehood-scope";
/// The element that stands in for `html`. As a `div`, it would match rules for `div`.
pub const HTML_STAND_IN: &str = "fumehood-html";
/// The same for `body`.
pub const BODY_STAND_IN: &str = "fumehood-body";

/// A browser that does not know `inline-size` keeps the first `contain`. Lengths can multiply in many
/// ways, so the greatest height is what keeps the rest of the page within reach.
const BOX_START: &str = concat!(
    r#"<div class="fumehood-mail" style="contain:layout paint style;"#,
    r#"contain:inline-size layout paint style;box-sizing:border-box;width:100%;max-height:100000px;"#,
    r#"overflow:auto"><style>"#,
);

/// One of the two elements around the content of a box.
#[derive(Clone, Copy, Debug)]
pub enum PageTag {
    /// [`HTML_STAND_IN`]
    Html,
    /// [`BODY_STAND_IN`]
    Body,
}

#[expect(
    clippy::missing_errors_doc,
    reason = "each error is what it turns down"
)]
impl<'a> Writer<'a> {
    /// The same as [`new`](Self::new), for the content of a mail box.
    #[must_use]
    pub fn for_mail_box(gate: &'a Gate, terms: Terms<'a>, input_bytes: usize) -> Self {
        let mut writer = Self::new(gate, terms, input_bytes);
        writer.body.outline = Outline::new(Nesting::IN_SECTION, input_bytes);
        writer.body.census = Some(Census::new());
        writer
    }

    /// Where the attributes of a stand-in go. A parser can meet them after all the content.
    pub fn page_attributes(&mut self, tag: PageTag) -> Attributes<'_, 'a> {
        Attributes {
            body: &mut self.body,
            markup: &mut self.page_attributes[tag as usize],
            role: Role::Plain,
        }
    }

    /// Ends the content of a mail box, on which the cost of a sheet depends, and begins the sheet.
    /// No other box may have this `scope`, which is letters, digits, `-`, `_`, `.` and `:`.
    pub fn into_sheet(mut self, scope: &str) -> Result<SheetWriter<'a>, Rejection> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte);
        require(scope.bytes().all(is_plain), Rejection::Spelling)?;
        let content = self.take_markup()?;
        Ok(SheetWriter {
            census: self.body.census.take().ok_or(Rejection::Style)?,
            body: self.body,
            content,
            page_attributes: self.page_attributes,
            scope: format!("{SCOPE_ATTRIBUTE}=\"{scope}\""),
            css: String::new(),
            groups: Vec::new(),
            rules: Vec::new(),
            parts: 0,
            is_simplified: false,
        })
    }
}

/// Writes the sheet of a mail box, and leaves out whatever is not allowed or costs too much.
#[derive(Debug)]
pub struct SheetWriter<'a> {
    body: Body<'a>,
    census: Census,
    content: String,
    page_attributes: [String; 2],
    scope: String,
    css: String,
    /// The head of each open `@media` or `@supports`.
    groups: Vec<Range<usize>>,
    rules: Vec<Rule>,
    parts: u64,
    is_simplified: bool,
}

#[derive(Debug)]
struct Rule {
    place: Range<usize>,
    steps: u64,
    /// The census counts what it matches in these. It has none if it can match nothing.
    counters: SmallVec<[usize; 4]>,
    /// The places of the declarations that may have an element laid out twice.
    relayouts: Vec<Range<usize>>,
}

impl SheetWriter<'_> {
    /// Opens a group whose `head` is such as `@media print`.
    ///
    /// # Errors
    ///
    /// If that is not allowed. The caller then leaves out the rules of the group.
    pub fn open_group(&mut self, head: &str) -> Result<(), Rejection> {
        require(self.groups.len() < CSS_DEPTH_MAX, Rejection::Limit)?;
        css::check_group(head)?;
        let start = self.css.len();
        self.css.extend([head, "{"]);
        self.groups.push(start..self.css.len());
        Ok(())
    }

    /// Closes the innermost group, if any is open. An empty one goes.
    pub fn close_group(&mut self) {
        match self.groups.pop() {
            Some(head) if head.end == self.css.len() => self.css.truncate(head.start),
            Some(_) => self.css.push('}'),
            None => {}
        }
    }

    /// Starts a new line.
    pub fn break_line(&mut self) {
        self.css.push('\n');
    }

    /// Adds a rule with those of the `selectors` and `declarations` that are allowed.
    pub fn add_rule<'s>(&mut self, selectors: impl Iterator<Item = &'s str>, declarations: &str) {
        let (start, mut reach) = (self.css.len(), css::Reach::default());
        let (mut counters, mut relayouts) = (SmallVec::new(), Vec::new());
        for selector in selectors {
            let checked = css::check_selector(selector, &self.census).and_then(|own| {
                require(
                    self.parts + own.0.parts <= SHEET_PARTS_MAX,
                    Rejection::Limit,
                )
                .map(|()| own)
            });
            if let Some((own, counter)) = self.note(checked) {
                counters.extend((own.matches > 0).then_some(counter));
                self.parts += own.parts;
                reach.add(&own);
                self.css.extend(["[", &self.scope, "] ", selector, ","]);
            }
        }
        if self.css.len() == start {
            return;
        }
        self.css.pop();
        let (mut steps, mut separator) = (reach.steps, '{');
        for declaration in css::declarations(declarations) {
            let body = &mut self.body;
            let checked = css::check_declaration(declaration, body.gate, &body.terms, true)
                .and_then(|cost| body.load.add(&cost, reach.matches).map(|()| cost));
            if let Some(cost) = self.note(checked) {
                steps = steps.saturating_add(reach.steps_to_apply(&cost));
                self.css.push(std::mem::replace(&mut separator, ';'));
                relayouts.extend(
                    cost.is_relayout
                        .then_some(self.css.len()..self.css.len() + declaration.len()),
                );
                self.css.push_str(declaration);
            }
        }
        if separator == '{' {
            return self.css.truncate(start);
        }
        self.css.push('}');
        self.rules.push(Rule {
            place: start..self.css.len(),
            steps,
            counters,
            relayouts,
        });
    }

    fn note<T>(&mut self, checked: Check<T>) -> Option<T> {
        self.is_simplified |= matches!(checked, Err(Rejection::Limit));
        checked.ok()
    }

    /// The whole box, and whether anything of the sheet was left out for its cost.
    #[must_use]
    pub fn finish(mut self) -> (Verified, bool) {
        while !self.groups.is_empty() {
            self.close_group();
        }
        let costly = self.costly_places();
        let mut markup = String::with_capacity(self.css.len() + self.content.len() + 1024);
        markup.push_str(BOX_START);
        let mut from = 0;
        for place in costly {
            markup.push_str(&self.css[from..place.start]);
            from = place.end;
        }
        let [html, body] = &self.page_attributes;
        #[rustfmt::skip]
        markup.extend([
            &self.css[from..], "</style><section ", &self.scope, r#" style="all:unset;display:block">"#,
            "<", HTML_STAND_IN, html, "><", BODY_STAND_IN, body, ">", &self.content,
            "</", BODY_STAND_IN, "></", HTML_STAND_IN, "></section></div>",
        ]);
        (Verified::new(markup.into()), self.is_simplified)
    }

    /// The places, in order, of what has to go for the rest to be within the limits. Of the rules,
    /// those that can match nothing go first, and then the costliest.
    fn costly_places(&mut self) -> Vec<Range<usize>> {
        let mut lays_out_twice = [false; COUNTERS];
        for rule in self.rules.iter().filter(|rule| !rule.relayouts.is_empty()) {
            rule.counters
                .iter()
                .for_each(|&counter| lays_out_twice[counter] = true);
        }
        let too_deep = self.census.nested_too_deep(&lays_out_twice);
        let (mut spare_steps, mut costly) = (SHEET_STEPS_MAX, Vec::new());
        self.rules
            .sort_by_key(|rule| (rule.counters.is_empty(), rule.steps));
        for rule in &mut self.rules {
            if spend(&mut spare_steps, rule.steps).is_err() {
                self.is_simplified |= !rule.counters.is_empty();
                costly.push(rule.place.clone());
            } else if rule.counters.iter().any(|&counter| too_deep[counter]) {
                self.is_simplified |= !rule.relayouts.is_empty();
                costly.append(&mut rule.relayouts);
            }
        }
        costly.sort_by_key(|place| place.start);
        costly
    }
}
