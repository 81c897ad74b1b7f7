//! The door for an engine, which hands over one tag or piece of text at a time.
//!
//! The writer spells every tag itself. It takes text unread, and at the end counts the `<` in all that
//! it holds: if there is one more than the tags that it has finished, nothing passes.

use crate::Rejection::{Limit, Name, Spelling, Style};
use crate::nesting::Role;
use crate::rejection::{Check, require};
use crate::spelling::{Literal, count, escape_value};
use crate::values::{Body, Kind};
use crate::{Attribute, Element, Gate, Nesting, Shape, Terms, Verified, css, long_runs, svg};

/// Collects markup that is safe at every step. What it turns down leaves it as it was, so that the
/// caller can offer something else in its place.
pub struct Writer<'a> {
    pub(crate) body: Body<'a>,
    markup: String,
    /// The end tag of each open element, and the nesting outside it.
    open: Vec<(&'a Literal, Nesting)>,
    tags: usize,
    /// The attributes of a mail box's stand-ins for `html` and `body`.
    pub(crate) page_attributes: [String; 2],
}

impl<'a> Writer<'a> {
    /// For a body that is made from `input_bytes` of a stranger's markup.
    #[inline(always)]
    pub fn new(gate: &'a Gate, terms: Terms<'a>, input_bytes: usize) -> Self {
        Self {
            body: Body::new(gate, terms, input_bytes),
            // Links gain a `rel`, so the output is often a little longer than the input.
            markup: String::with_capacity(input_bytes + input_bytes / 4 + 64),
            open: Vec::with_capacity(32),
            tags: 0,
            page_attributes: Default::default(),
        }
    }

    /// What has been written so far, which is not yet verified.
    pub fn markup(&self) -> &str {
        &self.markup
    }

    /// How many elements are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// What the open elements mean for the next one.
    pub fn nesting(&self) -> Nesting {
        self.body.outline.nesting()
    }

    /// Begins the start tag of `element`.
    #[inline(always)]
    pub fn start<'w>(&'w mut self, element: &'a Element) -> Check<StartTag<'w, 'a>> {
        let outside = self.body.outline.open(&element.shape)?;
        if let Some(census) = &mut self.body.census {
            census.count_element(element.counter, self.open.len());
        }
        self.markup.push_str(element.opener.as_str());
        Ok(StartTag(self, element, outside))
    }

    /// Writes text that has been escaped.
    #[inline(always)]
    pub fn text(&mut self, escaped: &str) -> Check {
        self.body.outline.check_text(escaped.as_bytes())?;
        self.markup.push_str(escaped);
        Ok(())
    }

    /// Writes a comment. No `>` can end it early.
    pub fn comment(&mut self, text: &str) -> Check {
        require(!text.contains('>'), Spelling)?;
        self.markup.extend(["<!--", text, "-->"]);
        self.tags += 1;
        Ok(())
    }

    /// Writes a whole figure in [SVG](svg) or a [formula](svg::formula), which can stand wherever an image can.
    pub fn figure(&mut self, markup: &str) -> Check {
        let outside = self.body.outline.open(&Shape::of("img"))?;
        let checked = svg::check(markup, self.open.len(), &mut self.body);
        self.body.outline.close(outside);
        checked.map(|()| self.markup.push_str(markup))?;
        self.tags += markup.matches('<').count();
        Ok(())
    }

    /// Adds an attribute that is only text to the link whose start tag was written at `place`.
    pub fn add_to_link(&mut self, place: usize, attribute: &Attribute, value: &str) -> Check {
        let link = (self.markup.get(place..)).filter(|rest| rest.starts_with("<a "));
        let length = link.and_then(|rest| rest.find('>')).ok_or(Name)?;
        require(attribute.kind == Kind::Text, Name)?;
        let mut written = attribute.opener.as_str().to_owned();
        escape_value(value, &mut written);
        self.markup.insert_str(place + length, &(written + "\""));
        Ok(())
    }

    /// Closes the innermost element, if any is open.
    #[inline(always)]
    pub fn close(&mut self) {
        if let Some((end_tag, outside)) = self.open.pop() {
            self.markup.push_str(end_tag.as_str());
            self.tags += 1;
            self.body.outline.close(outside);
        }
    }

    /// Closes what is still open. A mail box ends with its [sheet](Self::into_sheet) instead.
    #[inline(always)]
    pub fn finish(mut self) -> Check<Verified> {
        require(self.body.census.is_none(), Style)?;
        Ok(Verified::new(self.take_markup()?.into()))
    }

    pub(crate) fn take_markup(&mut self) -> Check<String> {
        while !self.open.is_empty() {
            self.close();
        }
        require(count(&self.markup, b'<') == self.tags, Spelling)?;
        Ok(long_runs::with_spaces(std::mem::take(&mut self.markup)))
    }
}

/// A start tag that is being written, with the nesting outside it. Unless it is [finished](Self::finish),
/// nothing passes.
#[must_use]
pub struct StartTag<'w, 'a>(&'w mut Writer<'a>, &'a Element, Nesting);

impl<'a> StartTag<'_, 'a> {
    /// Where its attributes go.
    pub fn attributes(&mut self) -> Attributes<'_, 'a> {
        let Self(Writer { body, markup, .. }, element, _) = self;
        let role = element.shape.role;
        Attributes { body, markup, role }
    }

    /// Ends the tag. The element is then open, unless it is void.
    #[inline(always)]
    pub fn finish(self) {
        let Self(writer, element, outside) = self;
        writer.tags += 1;
        if element.is_usual {
            writer.markup.push('>');
        } else {
            writer.markup.push_str(element.closer.as_str());
            if element.shape.is_void() {
                return writer.body.outline.close(outside);
            }
        }
        writer.open.push((&element.end_tag, outside));
    }

    /// The same for a frame, whose sandbox keeps only those of its rights that `wanted` lists too.
    pub fn finish_frame(self, wanted: &str) -> Check {
        let Self(writer, element, outside) = self;
        require(element.shape.role >= Role::Frame, Name)?;
        let rights = element.closer.as_str().rsplit('"').nth(1).ok_or(Name)?;
        let mut kept: Vec<_> = rights.split(' ').collect();
        kept.retain(|right| css::is_listed(wanted, right));
        (writer.markup).extend([" sandbox=\"", &kept.join(" "), "\">"]);
        writer.tags += 1;
        writer.open.push((&element.end_tag, outside));
        Ok(())
    }
}

/// Takes the attributes of one start tag.
pub struct Attributes<'w, 'a> {
    pub(crate) body: &'w mut Body<'a>,
    pub(crate) markup: &'w mut String,
    pub(crate) role: Role,
}

impl Attributes<'_, '_> {
    /// Adds an attribute, and escapes its `value`.
    ///
    /// # Errors
    ///
    /// If the value is not allowed. The attribute is then left out.
    #[inline(always)]
    pub fn add(&mut self, attribute: &Attribute, value: &str) -> Check {
        if !self.body.is_harmless(self.role, attribute.kind, value) {
            self.body.check(self.role, attribute.kind, value)?;
        }
        self.markup.push_str(attribute.opener.as_str());
        escape_value(value, self.markup);
        self.markup.push('"');
        Ok(())
    }

    /// Adds the `style` attribute with those declarations of `style` that are allowed. If none of them
    /// is, a mail box leaves the attribute out. There, a style that counts toward no limit is given a
    /// number, with which it can be [repeated](Self::repeat_style).
    ///
    /// # Errors
    ///
    /// [`Limit`] if a declaration was left out for its cost, after adding the others.
    pub fn add_style(&mut self, attribute: &Attribute, style: &str) -> Check<Option<usize>> {
        require(attribute.kind == Kind::Style, Name)?;
        let (start, mut may_repeat) = (self.markup.len(), Ok(self.body.census.is_some()));
        self.markup.push_str(attribute.opener.as_str());
        for declaration in css::declarations(style) {
            match self.body.check_declaration(declaration) {
                Ok(is_free) => {
                    may_repeat = may_repeat.map(|so_far| so_far && is_free);
                    escape_value(declaration, self.markup);
                    self.markup.push(';');
                }
                Err(Limit) => may_repeat = Err(Limit),
                Err(_) => {}
            }
        }
        // With no declaration, that takes away the opening quote.
        match self.markup.pop() {
            Some(';') => self.markup.push('"'),
            _ if self.body.census.is_some() => self.markup.truncate(start),
            _ => self.markup.push_str("\"\""),
        }
        let load = &mut self.body.load;
        Ok(may_repeat?.then(|| {
            let from = load.free_styles.len();
            load.free_styles.push_str(&self.markup[start..]);
            load.free_places.push(from..load.free_styles.len());
            load.free_places.len() - 1
        }))
    }

    /// Adds once more the `style` attribute that this writer has given `number`.
    pub fn repeat_style(&mut self, number: usize) -> Check {
        let place = self.body.load.free_places.get(number).ok_or(Style)?;
        *self.markup += &self.body.load.free_styles[place.clone()];
        Ok(())
    }
}
