//! The [rules for parsing tokens in foreign content]: inside SVG and MathML.
//!
//! [rules for parsing tokens in foreign content]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-main-inforeign

use super::TreeBuilder;
use super::categories::Categories;
use super::open_elements::Target;
use crate::html::sink::TreeSink;
use crate::html::tokenizer::TagToken;
use crate::html::{Name, Namespace, StartTag, tag};

impl<S: TreeSink> TreeBuilder<'_, S> {
    /// For when the current node is foreign. Returns `false` if the insertion mode has to take the tag.
    pub(super) fn start_tag_in_foreign_content(
        &mut self,
        token: &TagToken<'_>,
    ) -> Result<bool, S::Error> {
        let (current, name) = (self.open.current(), token.tag.name);
        let namespace = if current.is(Categories::SVG) {
            Namespace::Svg
        } else {
            Namespace::MathMl
        };
        let is_foreign = match (namespace, current.name, name) {
            (Namespace::MathMl, tag::annotation_xml, tag::svg) => false,
            (_, _, tag::mglyph | tag::malignmark)
                if current.is(Categories::TEXT_INTEGRATION_POINT) =>
            {
                true
            }
            _ => current.is(Categories::FOREIGN_CONTENT),
        };
        if !is_foreign {
            return Ok(false);
        }
        if is_only_html(&token.tag) {
            self.leave_foreign_content();
            return Ok(false);
        }
        self.insert_foreign(token, namespace).map(|()| true)
    }

    /// The same for an end tag.
    pub(super) fn end_tag_in_foreign_content(&mut self, name: Name) -> bool {
        if matches!(name, tag::br | tag::p) {
            self.leave_foreign_content();
            return false;
        }
        // html5ever ignores a tag whose search reaches the root.
        self.close(Target::Foreign(name), Categories::HTML)
            || self.open.nearest(Categories::HTML) == 0
    }

    pub(super) fn insert_foreign(
        &mut self,
        token: &TagToken<'_>,
        namespace: Namespace,
    ) -> Result<(), S::Error> {
        let element = StartTag {
            namespace,
            ..token.tag
        };
        self.insert(&element, Categories::of_foreign(&element))?;
        if token.self_closing {
            self.pop();
        }
        Ok(())
    }

    /// The integration points at which html5ever stops are the foreign elements that end a scope.
    fn leave_foreign_content(&mut self) {
        while !(self.open.current()).is(Categories::HTML | Categories::ENDS_SCOPE) {
            self.pop();
        }
    }
}

/// Whether the tag shows that its author forgot to close the foreign content.
#[rustfmt::skip]
fn is_only_html(element: &StartTag<'_>) -> bool {
    match element.name {
        tag::b | tag::big | tag::blockquote | tag::body | tag::br | tag::center | tag::code | tag::dd
        | tag::div | tag::dl | tag::dt | tag::em | tag::embed | tag::h1 | tag::h2 | tag::h3 | tag::h4
        | tag::h5 | tag::h6 | tag::head | tag::hr | tag::i | tag::img | tag::li | tag::listing
        | tag::menu | tag::meta | tag::nobr | tag::ol | tag::p | tag::pre | tag::ruby | tag::s
        | tag::small | tag::span | tag::strong | tag::strike | tag::sub | tag::sup | tag::table
        | tag::tt | tag::u | tag::ul | tag::var => true,
        tag::font => ["color", "face", "size"].iter().any(|name| element.get(name).is_some()),
        _ => false,
    }
}
