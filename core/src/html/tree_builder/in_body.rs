//! The ["in body" insertion mode], in the standard's order, with the rules of "in head" that it uses.
//!
//! ["in body" insertion mode]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inbody

use super::adoption_agency::LastEntry;
use super::categories::Categories;
use super::open_elements::{ElementKind, Target, UNLISTED};
use super::{InsertionMode, TreeBuilder};
use crate::html::sink::{Location, TreeSink};
use crate::html::tokenizer::{Switch, TagToken};
use crate::html::{Name, Namespace, StartTag, TextKind, tag};

const RCDATA: Switch = Switch::RawText(TextKind::Text);
const RAWTEXT: Switch = Switch::RawText(TextKind::RawText);

impl<S: TreeSink> TreeBuilder<'_, S> {
    /// An arm that does not return goes on to insert the element.
    #[inline(always)]
    #[rustfmt::skip]
    #[expect(clippy::too_many_lines, reason = "one arm for each rule of the standard")]
    pub(super) fn start_tag_in_body(&mut self, token: &TagToken<'_>) -> Result<Switch, S::Error> {
        let (element, name) = (&token.tag, token.tag.name);
        let (mut switch, mut index, mut is_void) = (Switch::None, UNLISTED, false);
        match name {
            tag::html | tag::body => {
                if self.template_modes.is_empty() {
                    self.sink.insert_page_tag(self.open.current_node(), element)?;
                }
                return Ok(Switch::None);
            }
            tag::base | tag::basefont | tag::bgsound | tag::link | tag::meta => {
                is_void = true;
                if declares_encoding(element) {
                    switch = Switch::SkipByteOrderMark;
                }
            }
            tag::title | tag::textarea => switch = RCDATA,
            tag::noframes | tag::style | tag::script | tag::iframe | tag::noembed => switch = RAWTEXT,
            tag::noscript if self.has_scripting => switch = RAWTEXT,
            tag::template => self.start_template(),
            tag::address | tag::article | tag::aside | tag::blockquote | tag::center | tag::details
            | tag::dialog | tag::dir | tag::div | tag::dl | tag::fieldset | tag::figcaption
            | tag::figure | tag::footer | tag::header | tag::hgroup | tag::main | tag::menu | tag::nav
            | tag::ol | tag::p | tag::search | tag::section | tag::summary | tag::ul => {
                self.close_paragraph();
            }
            tag::h1 | tag::h2 | tag::h3 | tag::h4 | tag::h5 | tag::h6 => {
                self.close_paragraph();
                if self.open.current().is(Categories::HEADING) {
                    self.pop();
                }
            }
            tag::pre | tag::listing => {
                self.close_paragraph();
                switch = Switch::SkipNewline;
            }
            tag::form => {
                let is_outside_templates = self.template_modes.is_empty();
                if self.form.is_some() && is_outside_templates {
                    return Ok(Switch::None);
                }
                self.close_paragraph();
                if is_outside_templates {
                    self.form = Some(self.open.top() + 1);
                }
            }
            tag::li => {
                if let Some(item) = self.open.find(Target::Html(name), Categories::ENDS_ITEM_SEARCH) {
                    self.pop_through(item);
                }
                self.close_paragraph();
            }
            tag::dd | tag::dt => {
                self.close(Target::Any(Categories::DEFINITION), Categories::ENDS_ITEM_SEARCH);
                self.close_paragraph();
            }
            tag::plaintext => {
                self.close_paragraph();
                switch = Switch::Plaintext;
            }
            tag::button => {
                self.close_in_scope(name);
                self.reconstruct_formatting()?;
            }
            tag::a | tag::b | tag::big | tag::code | tag::em | tag::font | tag::i | tag::nobr | tag::s
            | tag::small | tag::strike | tag::strong | tag::tt | tag::u => {
                if !self.formatting.is_empty() || name == tag::nobr {
                    self.make_way_for_formatting(name)?;
                }
                index = self.formatting.push(name, token.attributes_at, self.open.top() + 1);
            }
            tag::applet | tag::marquee | tag::object => {
                self.reconstruct_formatting()?;
                self.formatting.push_marker();
            }
            tag::table => {
                self.close_paragraph();
                self.mode = InsertionMode::InTable;
            }
            tag::area | tag::br | tag::embed | tag::img | tag::keygen | tag::wbr => {
                self.reconstruct_formatting()?;
                is_void = true;
            }
            tag::input => {
                self.close_in_scope(tag::select);
                self.reconstruct_formatting()?;
                is_void = true;
            }
            tag::param | tag::source | tag::track => is_void = true,
            tag::hr => {
                self.close_paragraph();
                if self.has_in_scope(tag::select) {
                    self.generate_implied_end_tags(None);
                }
                is_void = true;
            }
            tag::image => {
                self.reconstruct_formatting()?;
                self.insert_and_pop(&StartTag::new(tag::img, element.attributes))?;
                return Ok(Switch::None);
            }
            tag::xmp => {
                self.close_paragraph();
                self.reconstruct_formatting()?;
                switch = RAWTEXT;
            }
            tag::select => {
                if self.close_in_scope(name) {
                    return Ok(Switch::None);
                }
                self.reconstruct_formatting()?;
            }
            tag::option | tag::optgroup => {
                if self.has_in_scope(tag::select) {
                    self.generate_implied_end_tags((name == tag::option).then_some(tag::optgroup));
                } else if self.open.current().is_html(tag::option) {
                    self.pop();
                }
                self.reconstruct_formatting()?;
            }
            tag::rb | tag::rtc | tag::rp | tag::rt => {
                if self.has_in_scope(tag::ruby) {
                    self.generate_implied_end_tags(matches!(name, tag::rp | tag::rt).then_some(tag::rtc));
                }
            }
            tag::math | tag::svg => {
                self.reconstruct_formatting()?;
                let namespace = if name == tag::svg { Namespace::Svg } else { Namespace::MathMl };
                self.insert_foreign(token, namespace)?;
                return Ok(Switch::None);
            }
            tag::caption | tag::col | tag::colgroup | tag::frame | tag::frameset | tag::head
            | tag::tbody | tag::td | tag::tfoot | tag::th | tag::thead | tag::tr => {
                return Ok(Switch::None);
            }
            _ => self.reconstruct_formatting()?,
        }
        let node = if self.is_foster_parenting {
            self.insert_node(element)?
        } else {
            self.sink.insert_element(Location::Current(self.open.current_node()), element)?
        };
        if is_void {
            self.sink.close(node);
        } else {
            self.open.push(node, ElementKind::html(name), index);
        }
        Ok(switch)
    }

    /// Neither a link nor a `nobr` can contain its like, so a new one closes the open one.
    #[inline(never)]
    fn make_way_for_formatting(&mut self, name: Name) -> Result<(), S::Error> {
        self.meter.work_on_tokens(2)?;
        if name == tag::a
            && let Some(index) = self.formatting.last_named(name)
            && self.adoption_agency(name)? == LastEntry::Untouched
        {
            let position = self.formatting.position(index);
            self.formatting.remove(index);
            if let Some(position) = position {
                self.remove_from_stack(position);
            }
        }
        self.reconstruct_formatting()?;
        if name == tag::nobr && self.has_in_scope(name) {
            self.adoption_agency(name)?;
            self.reconstruct_formatting()?;
        }
        Ok(())
    }

    #[rustfmt::skip]
    pub(super) fn end_tag_in_body(&mut self, name: Name) -> Result<(), S::Error> {
        match name {
            tag::template => self.end_template(),
            tag::body | tag::html => {}
            tag::address | tag::article | tag::aside | tag::blockquote | tag::button | tag::center
            | tag::details | tag::dialog | tag::dir | tag::div | tag::dl | tag::fieldset
            | tag::figcaption | tag::figure | tag::footer | tag::header | tag::hgroup | tag::listing
            | tag::main | tag::menu | tag::nav | tag::ol | tag::pre | tag::search | tag::section
            | tag::select | tag::summary | tag::ul | tag::dd | tag::dt => {
                self.close_in_scope(name);
            }
            tag::form => self.end_form(),
            tag::p => {
                if !self.open.current().is(Categories::IN_PARAGRAPH) {
                    self.insert_implied(name)?;
                }
                self.close_paragraph();
            }
            tag::li => {
                self.close(Target::Html(name), Categories::ENDS_LIST_ITEM_SCOPE);
            }
            tag::h1 | tag::h2 | tag::h3 | tag::h4 | tag::h5 | tag::h6 => {
                self.close(Target::Any(Categories::HEADING), Categories::ENDS_SCOPE);
            }
            tag::a | tag::b | tag::big | tag::code | tag::em | tag::font | tag::i | tag::nobr | tag::s
            | tag::small | tag::strike | tag::strong | tag::tt | tag::u => {
                self.adoption_agency(name)?;
            }
            tag::applet | tag::marquee | tag::object => {
                if self.close_in_scope(name) {
                    self.formatting.clear_to_last_marker();
                }
            }
            tag::br => {
                self.reconstruct_formatting()?;
                self.insert_and_pop(&StartTag::new(name, &[]))?;
            }
            _ => self.any_other_end_tag(name),
        }
        Ok(())
    }

    pub(super) fn any_other_end_tag(&mut self, name: Name) {
        self.close(Target::Html(name), Categories::SPECIAL);
    }

    /// In `<form><div></form>`, the form ends and the `div` stays open inside it.
    fn end_form(&mut self) {
        if !self.template_modes.is_empty() {
            self.close_in_scope(tag::form);
        } else if let Some(position) = self.form.take()
            && position <= self.open.top()
            && self.open[position].kind.is_html(tag::form)
            && self.is_in_scope(position)
        {
            self.generate_implied_end_tags(None);
            self.remove_from_stack(position);
        }
    }
}

/// Whether html5ever pauses after this tag, for its caller to change the encoding.
///
/// <https://html.spec.whatwg.org/multipage/urls-and-fetching.html#algorithm-for-extracting-a-character-encoding-from-a-meta-element>
fn declares_encoding(element: &StartTag<'_>) -> bool {
    let names_encoding = |content: &str| {
        let after = |(at, keyword): (usize, &str)| content[at + keyword.len()..].trim_ascii_start();
        let mut after_keywords = content.match_indices("charset").map(after);
        let value = after_keywords.find_map(|rest| rest.strip_prefix('='));
        match value.unwrap_or_default().trim_ascii_start().as_bytes() {
            [quote @ (b'"' | b'\''), rest @ ..] => rest.contains(quote),
            rest => !rest.is_empty(),
        }
    };
    let value = |name| element.get(name).unwrap_or_default();
    element.get("charset").is_some()
        || (value("http-equiv").eq_ignore_ascii_case("content-type")
            && names_encoding(&value("content").to_ascii_lowercase()))
}
