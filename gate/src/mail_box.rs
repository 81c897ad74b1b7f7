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

use crate::Rejection::{Limit, Spelling, Style};
use crate::css::{self, Census};
use crate::limits::{CSS_DEPTH_MAX, SHEET_PARTS_MAX, SHEET_STEPS_MAX};
use crate::nesting::Role;
use crate::rejection::{Check, require, spend};
use crate::{Attributes, Gate, Nesting, Outline, Terms, Verified, Writer};

/// The attribute whose value tells one box from all others.
pub const SCOPE_ATTRIBUTE: &str = "data-fumehood-scope";
/// The element that stands in for `html`. As a `div`, it would match rules for `div`.
pub const HTML_STAND_IN: &str = "fumehood-html";
/// The same for `body`.
pub const BODY_STAND_IN: &str = "fumehood-body";

/// A browser that does not know `inline-size` keeps the first `contain`. Lengths can multiply in many
/// ways, so the greatest height is what keeps the rest of the page within reach.
const BOX_START: &str = "<div class=\"fumehood-mail\" style=\"contain:layout paint style;\
    contain:inline-size layout paint style;box-sizing:border-box;width:100%;max-height:100000px;\
    overflow:auto;container-type:inline-size;color-scheme:light;background:#fff;color:#000\"><style>";

/// Every sheet starts with these, where `$` is the scope. They undo the page's rules, and leave attributes
/// such as `width` their effect. With a `color-scheme` of its own, a mail could be white on white. Unless
/// they are cloned, borders and backgrounds on nested inline elements cost the square of their lines.
const OWN_RULES: &str = "[$] *,[$] ::before,[$] ::after,[$] ::marker{all:revert-layer}\
    [$] *{color-scheme:inherit!important;box-decoration-break:clone!important}\
    [$] :where(fumehood-html,fumehood-body):where(:not([hidden])){display:flow-root}";

/// One of the two elements around the content of a box.
#[derive(Clone, Copy, Debug)]
pub enum PageTag {
    /// [`HTML_STAND_IN`]
    Html,
    /// [`BODY_STAND_IN`]
    Body,
}

impl<'a> Writer<'a> {
    /// The same as [`new`](Self::new), for the content of a mail box.
    pub fn for_mail_box(gate: &'a Gate, terms: Terms<'a>, input_bytes: usize) -> Self {
        let mut writer = Self::new(gate, terms, input_bytes);
        writer.body.outline = Outline::new(Nesting::IN_SECTION, input_bytes);
        writer.body.census = Some(Census::new(input_bytes).into());
        writer.body.load.free_styles.reserve(input_bytes / 8);
        writer
    }

    /// Where the attributes of a stand-in go. They come after all the content, since a parser
    /// can meet them there.
    pub fn page_attributes(&mut self, tag: PageTag) -> Attributes<'_, 'a> {
        if let Some(census) = &mut self.body.census {
            census.count_stand_in([HTML_STAND_IN, BODY_STAND_IN][tag as usize]);
        }
        Attributes {
            body: &mut self.body,
            markup: &mut self.page_attributes[tag as usize],
            role: Role::Plain,
        }
    }

    /// Ends the content of a mail box, on which the cost of a sheet depends, and begins the sheet.
    /// No other box may have this `scope`, which is letters, digits, `-`, `_`, `.` and `:`.
    pub fn into_sheet(mut self, scope: &str) -> Check<SheetWriter<'a>> {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.:".contains(&byte);
        require(scope.bytes().all(is_plain), Spelling)?;
        self.page_attributes(PageTag::Html);
        self.page_attributes(PageTag::Body);
        let content = self.take_markup()?;
        self.body.census.as_mut().ok_or(Style)?.finish();
        let scope = format!("{SCOPE_ATTRIBUTE}=\"{scope}\"");
        Ok(SheetWriter {
            writer: self,
            content,
            css: String::with_capacity(8192) + &OWN_RULES.replace('$', &scope),
            scope,
            groups: Vec::new(),
            rules: Vec::with_capacity(32),
            spare_parts: SHEET_PARTS_MAX,
            is_simplified: false,
        })
    }
}

/// Writes the sheet of a mail box, and leaves out whatever is not allowed or costs too much.
pub struct SheetWriter<'a> {
    writer: Writer<'a>,
    content: String,
    scope: String,
    css: String,
    /// The head of each open `@media` or `@supports`.
    groups: Vec<Range<usize>>,
    rules: Vec<Rule>,
    spare_parts: u64,
    is_simplified: bool,
}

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
    pub fn open_group(&mut self, head: &str) -> Check {
        require(self.groups.len() < CSS_DEPTH_MAX, Limit)?;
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
            let checked = self.check_selector(selector);
            if let Some((own, counter)) = self.note(checked) {
                counters.extend((own.matches > 0).then_some(counter));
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
            let body = &mut self.writer.body;
            let checked = css::check_declaration(declaration, body)
                .and_then(|cost| body.load.add(&cost, reach.matches).map(|()| cost));
            if let Some(cost) = self.note(checked) {
                steps = steps.saturating_add(reach.steps_to_apply(&cost));
                self.css.push(std::mem::replace(&mut separator, ';'));
                let from = self.css.len();
                self.css.push_str(declaration);
                relayouts.extend(cost.is_relayout.then_some(from..self.css.len()));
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

    fn check_selector(&mut self, selector: &str) -> Check<(css::Reach, usize)> {
        let census = self.writer.body.census.as_ref().ok_or(Style)?;
        let (reach, counter) = css::check_selector(selector, census)?;
        spend(&mut self.spare_parts, reach.parts).map(|()| (reach, counter))
    }

    fn note<T>(&mut self, checked: Check<T>) -> Option<T> {
        self.is_simplified |= matches!(checked, Err(Limit));
        checked.ok()
    }

    /// The whole box, and whether anything of the sheet was left out for its cost.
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
        let [html, body] = &self.writer.page_attributes;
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
        let with_relayouts = self.rules.iter().filter(|rule| !rule.relayouts.is_empty());
        let counters = with_relayouts.flat_map(|rule| rule.counters.iter().copied());
        let census = self.writer.body.census.as_ref();
        let too_deep = census.map(|census| census.nested_too_deep(counters));
        let is_too_deep = |&counter: &usize| too_deep.as_ref().is_some_and(|all| all[counter]);
        let (mut spare_steps, mut costly) = (SHEET_STEPS_MAX, Vec::new());
        (self.rules).sort_by_cached_key(|rule| (rule.counters.is_empty(), rule.steps));
        for rule in &mut self.rules {
            if spend(&mut spare_steps, rule.steps).is_err() {
                self.is_simplified |= !rule.counters.is_empty();
                costly.push(rule.place.clone());
            } else if rule.counters.iter().any(is_too_deep) {
                self.is_simplified |= !rule.relayouts.is_empty();
                costly.append(&mut rule.relayouts);
            }
        }
        costly.sort_by_key(|place| place.start);
        costly
    }
}
