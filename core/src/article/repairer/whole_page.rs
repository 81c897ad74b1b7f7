//! Acts on what a whole [page](crate::article::page) says about its content.

use super::Repairer;
use crate::article::draft::Event;
use crate::article::inline_style::InlineStyle;
use crate::article::page::Wrapper;
use crate::article::tag::Tag;
use crate::article::words::is_blank;
use crate::budget::Stop;
use crate::html::{StartTag, tag};
use crate::policy::{Context, PolicyOption, urls};

impl Repairer<'_> {
    /// The context with the page's own base, if it names another that is a web address.
    pub(in crate::article) fn context_of_base(&self) -> Result<Option<Context>, Stop> {
        let context = self.filter.context;
        let Some(href) = self
            .page
            .base
            .as_ref()
            .filter(|_| self.has(PolicyOption::UsePageContext))
        else {
            return Ok(None);
        };
        let base = urls::parse(href, self.filter.base(), self.meter)?;
        Ok(base.and_then(|base| context.rebased(&base)))
    }

    /// The hidden element that holds the article, if next to nothing else shows.
    pub(in crate::article) fn hidden_body(&self) -> Option<usize> {
        if !self.has(PolicyOption::RevealHiddenBody) {
            return None;
        }
        self.page.hidden_body(&self.draft, &self.pairs)
    }

    /// Puts the direction and language of `html` or `body` on a `div` around all that follows.
    pub(super) fn wrap_page(&mut self, page_tag: &StartTag<'_>) {
        let style = (page_tag.get("style")).map(|style| InlineStyle::read(&style, self.meter));
        let styled = match style.transpose() {
            Ok(style) => style.and_then(|style| style.direction),
            Err(stop) => return self.status = Err(stop),
        };
        let stated = |name| {
            page_tag
                .get(name)
                .filter(|value| !value.trim_ascii().is_empty())
                .map(String::from)
        };
        let direction = styled.map(String::from).or_else(|| stated("dir"));
        let language = stated("lang").or_else(|| stated("xml:lang"));
        let div = Tag {
            start: StartTag::new(tag::div, &[]),
            element: self.rule(tag::div),
        };
        if matches!(self.page.wrapper, Wrapper::TooLate)
            || !div.element.is_allowed()
            || (&direction, &language) == (&None, &None)
        {
            return;
        }
        if !self.draft.all_text().all(is_blank) {
            self.page.wrapper = Wrapper::TooLate;
            return;
        }
        let direction = direction.or(self.page.direction.take());
        let language = language.or(self.page.language.take());
        let first_attribute = self.draft.attributes.count();
        let written = self.write_attributes(
            &div,
            &[("dir", direction.as_deref()), ("lang", language.as_deref())],
        );
        self.status = self.status.and(written);
        (self.page.direction, self.page.language) = (direction, language);
        let element = self.draft.element(div.element, first_attribute);
        self.page.wrapper = match self.page.wrapper {
            // One for `html` and one for `body` are all that count.
            Wrapper::At(index) => {
                self.draft.events[index] = Event::Open(element);
                Wrapper::TooLate
            }
            _ if self.draft.open.depth() == 0 && self.watches.is_empty() => {
                Wrapper::At(self.draft.open(element))
            }
            _ => Wrapper::TooLate,
        };
    }
}
