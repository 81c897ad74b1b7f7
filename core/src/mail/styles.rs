//! A policy's settings, with what the box does to styles and classes.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use super::style_memo::{StyleId, StyleMemo};
use crate::budget::{Meter, Stop};
use crate::css::{Sheet, StyleWriter, UrlAnswer};
use crate::policy::{
    AttributeFilter, ElementRule, KeptAttribute, LIST_ITEMS_MAX, Settings, UrlUse, code_language,
    retain_swapping,
};

/// Plain declarations take a fifth of this, and the costliest tokens twice as much (`css-many-broken`).
pub(super) const WORK_PER_BYTE: usize = 24;

pub(crate) struct BoxSettings<'a> {
    pub(super) filter: AttributeFilter<'a>,
    pub(super) memo: RefCell<StyleMemo>,
    /// Of the style that [`change`](Settings::change) has just written.
    pub(super) last_style: Cell<Option<StyleId>>,
    /// Only a numeric reference brings a carriage return past the tokenizer.
    pub(super) may_have_return: bool,
}

impl Settings for BoxSettings<'_> {
    fn element_rule(&self, name: &str) -> ElementRule {
        self.filter.element_rule(name)
    }

    fn listed_elements(&self) -> Vec<&str> {
        self.filter.listed_elements()
    }

    fn change<'k>(
        &self,
        element: &'k ElementRule,
        attributes: &mut Vec<KeptAttribute<'k>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        retain_swapping(attributes, |attribute| {
            if !self.filter.apply(element, attribute, meter)? {
                return Ok(false);
            }
            let mut value = String::new();
            match &*attribute.name {
                "class" => self.write_classes(&element.name, &attribute.value, &mut value),
                "style" => {
                    let memo = &mut *self.memo.borrow_mut();
                    let (written, id) = self.written_style(&attribute.value, memo, meter)?;
                    value.push_str(written);
                    self.last_style.set(id);
                }
                _ => return Ok(true),
            }
            attribute.value = Cow::Owned(value);
            Ok(true)
        })?;
        // The others keep their order, as they do if it is the gate that leaves a style empty.
        attributes.retain(|own| !(own.value.is_empty() && matches!(&*own.name, "class" | "style")));
        Ok(())
    }
}

impl<'a> BoxSettings<'a> {
    pub(crate) fn new(filter: AttributeFilter<'a>, input: &str) -> Self {
        Self {
            filter,
            memo: StyleMemo::new(input.len()).into(),
            last_style: Cell::new(None),
            may_have_return: memchr::memmem::find(input.as_bytes(), b"&#").is_some(),
        }
    }

    /// What to write for the `value` of a `style` attribute. A repeat is paid for too, since the gate may have to
    /// read it again.
    pub(super) fn written_style<'m>(
        &self,
        value: &str,
        memo: &'m mut StyleMemo,
        meter: &Meter<'_>,
    ) -> Result<(&'m str, Option<StyleId>), Stop> {
        meter.work_per_byte(WORK_PER_BYTE, value.len())?;
        memo.written(value, |out| {
            self.write_styles(0, meter, |writer| writer.attribute(value, out))
        })
    }

    /// Adds a `style` element's `text` to `sheet`.
    pub(super) fn add_sheet(
        &self,
        sheet: &mut Sheet,
        text: &str,
        media: &str,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        meter.work_per_byte(WORK_PER_BYTE, text.len() + media.len())?;
        self.write_styles(sheet.bytes(), meter, |writer| {
            sheet.add(text, media, self.filter.id_prefix(), writer);
        })?;
        Ok(())
    }

    /// Unlike an id, a class gains the prefix even if it starts like it: `m-4` is a common class.
    pub(super) fn write_classes(&self, tag: &str, value: &str, classes: &mut String) {
        let prefix = self.filter.id_prefix();
        classes.clear();
        classes.reserve(2 * prefix.len() + value.len() + 1);
        for class in value.split_ascii_whitespace().take(LIST_ITEMS_MAX) {
            classes.extend([prefix, class, " "]);
            // The page's highlighter looks for it without the prefix.
            if let Some(language) = code_language(class)
                && self.filter.lists.keeps_code_languages(tag)
            {
                classes.extend([&language, " "]);
            }
        }
        classes.pop();
    }

    /// Lends `write` a writer whose URLs this policy checks. They can grow, so they are counted as
    /// output, on top of `written_bytes`. Returns whether there was any.
    fn write_styles(
        &self,
        mut written_bytes: usize,
        meter: &Meter<'_>,
        write: impl FnOnce(&mut StyleWriter<'_>),
    ) -> Result<bool, Stop> {
        let (mut status, mut has_url) = (Ok(()), false);
        let mut check_url = |written: &str| {
            has_url = true;
            let url = status.and_then(|()| {
                let url = self.filter.url(written, UrlUse::ImgSource, meter)?;
                written_bytes += url.as_deref().map_or(0, str::len);
                meter.check_output(written_bytes).map(|()| url)
            });
            match url {
                Ok(Some(url)) => return UrlAnswer::Replace(url.into_owned()),
                Ok(None) => {}
                Err(stop) => status = Err(stop),
            }
            UrlAnswer::Drop
        };
        write(&mut StyleWriter {
            check_url: &mut check_url,
        });
        status.map(|()| has_url)
    }
}
