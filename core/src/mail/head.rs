//! Sets aside what only the box reads, while the rest of a body goes through the repairs.

use crate::budget::Stop;
use crate::html::{Namespace, RawText, StartTag, Visitor, tag};
use crate::policy::{AttributeFilter, Content, PolicyOption, Treatment};

pub(crate) struct HeadKeeper<'a, V> {
    pub(crate) next: V,
    /// The `html` and `body` tags and the style sheets, unfiltered.
    pub(crate) markup: String,
    settings: &'a AttributeFilter<'a>,
    place: Place,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Place {
    #[default]
    Content,
    Sheet,
    /// Where the box would read no sheet.
    Unread,
}

impl<'a, V: Visitor> HeadKeeper<'a, V> {
    pub(crate) fn new(settings: &'a AttributeFilter<'a>, next: V) -> Self {
        Self {
            next,
            markup: String::new(),
            settings,
            place: if settings.has(PolicyOption::StyledBox) {
                Place::Content
            } else {
                Place::Unread
            },
        }
    }
}

impl<V: Visitor> Visitor for HeadKeeper<'_, V> {
    type Open = (V::Open, Place);

    fn open(&mut self, tag: &StartTag<'_>) -> Result<Self::Open, Stop> {
        let (outside, rule) = (self.place, self.settings.element(tag));
        if outside == Place::Content && tag.name == tag::style && tag.namespace == Namespace::Html {
            tag.write_unfiltered(&mut self.markup);
            self.place = Place::Sheet;
        } else if rule.treatment == Treatment::Drop || rule.content != Content::Filtered {
            self.place = Place::Unread;
        }
        Ok((self.next.open(tag)?, outside))
    }

    fn close(&mut self, (open, outside): Self::Open) {
        if std::mem::replace(&mut self.place, outside) == Place::Sheet {
            self.markup.push_str("</style>");
        }
        self.next.close(open);
    }

    fn text(&mut self, escaped: &str) {
        self.next.text(escaped);
    }

    fn raw_text(&mut self, text: RawText<'_>) {
        if self.place == Place::Sheet {
            self.markup.push_str(&text.decoded());
        }
        self.next.raw_text(text);
    }

    fn page_tag(&mut self, tag: &StartTag<'_>) {
        if !self.settings.has(PolicyOption::StyledBox) {
            return self.next.page_tag(tag);
        }
        // The box's stand-ins carry its direction and language, so the repairs need not.
        tag.write_unfiltered(&mut self.markup);
        self.next.page_tag(&tag.with_attributes(&[]));
    }
}
