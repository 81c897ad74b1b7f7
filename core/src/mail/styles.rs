//! A policy's settings, with what the box does to styles and classes.

use std::borrow::Cow;

use crate::budget::{Meter, Stop};
use crate::css::{Sheet, StyleWriter, UrlAnswer};
use crate::policy::{
    AttributeFilter, ElementRule, KeptAttribute, LIST_ITEMS_MAX, Settings, UrlUse, code_language,
    retain_swapping,
};

/// Plain declarations take a fifth of this, and the costliest tokens twice as much (`css-many-broken`).
pub(super) const WORK_PER_BYTE: usize = 24;

pub(crate) struct BoxSettings<'a>(pub(crate) AttributeFilter<'a>);

impl Settings for BoxSettings<'_> {
    fn element_rule(&self, name: &str) -> ElementRule {
        self.0.element_rule(name)
    }

    fn listed_elements(&self) -> Vec<&str> {
        self.0.listed_elements()
    }

    fn change<'k>(
        &self,
        element: &'k ElementRule,
        attributes: &mut Vec<KeptAttribute<'k>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        retain_swapping(attributes, |attribute| {
            if !self.0.apply(element, attribute, meter)? {
                return Ok(false);
            }
            let mut value = String::new();
            match &*attribute.name {
                "class" => self.write_classes(&element.name, &attribute.value, &mut value),
                "style" => _ = self.write_style(&attribute.value, &mut value, meter)?,
                _ => return Ok(true),
            }
            attribute.value = Cow::Owned(value);
            Ok(!attribute.value.is_empty())
        })
    }
}

impl BoxSettings<'_> {
    /// Returns whether it has a URL.
    pub(super) fn write_style(
        &self,
        value: &str,
        out: &mut String,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        meter.work_per_byte(WORK_PER_BYTE, value.len())?;
        out.reserve(value.len() + 1);
        self.write_styles(0, meter, |writer| writer.attribute(value, out))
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
            sheet.add(text, media, self.0.id_prefix(), writer);
        })?;
        Ok(())
    }

    /// Unlike an id, a class gains the prefix even if it starts like it: `m-4` is a common class.
    pub(super) fn write_classes(&self, tag: &str, value: &str, classes: &mut String) {
        let prefix = self.0.id_prefix();
        classes.clear();
        classes.reserve(2 * prefix.len() + value.len() + 1);
        for class in value.split_ascii_whitespace().take(LIST_ITEMS_MAX) {
            classes.extend([prefix, class, " "]);
            // The page's highlighter looks for it without the prefix.
            if let Some(language) = code_language(class)
                && self.0.lists.keeps_code_languages(tag)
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
                let url = self.0.url(written, UrlUse::ImgSource, meter)?;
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
