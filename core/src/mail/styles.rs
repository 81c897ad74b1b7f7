//! A policy's settings, with what the box does to styles and classes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::budget::{Meter, Stop};
use crate::css::{Sheet, StyleWriter, UrlAnswer};
use crate::policy::{
    AttributeFilter, ElementRule, KeptAttribute, LIST_ITEMS_MAX, Settings, UrlUse, code_language,
    retain_swapping,
};

/// Plain declarations take a fifth of this, and the costliest tokens twice as much (`css-many-broken`).
const WORK_PER_BYTE: usize = 24;

const REMEMBERED_STYLES_MAX: usize = 1024;

pub(crate) struct BoxSettings<'a> {
    pub(super) own: AttributeFilter<'a>,
    /// Mail repeats most of its styles. These have no URL, and each has what is written for it.
    styles: RefCell<HashMap<Box<str>, Rc<str>>>,
}

impl Settings for BoxSettings<'_> {
    fn element_rule(&self, name: &str) -> ElementRule {
        self.own.element_rule(name)
    }

    fn listed_elements(&self) -> Vec<&str> {
        self.own.listed_elements()
    }

    fn change<'k>(
        &self,
        element: &'k ElementRule,
        attributes: &mut Vec<KeptAttribute<'k>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        retain_swapping(attributes, |attribute| {
            if !self.own.apply(element, attribute, meter)? {
                return Ok(false);
            }
            attribute.value = Cow::Owned(match &*attribute.name {
                "class" => self.classes(&element.name, &attribute.value),
                "style" => self.style(&attribute.value, meter)?.to_string(),
                _ => return Ok(true),
            });
            Ok(!attribute.value.is_empty())
        })
    }
}

impl<'a> BoxSettings<'a> {
    pub(crate) fn new(own: AttributeFilter<'a>) -> Self {
        let styles = RefCell::default();
        Self { own, styles }
    }

    pub(super) fn style(&self, value: &str, meter: &Meter<'_>) -> Result<Rc<str>, Stop> {
        meter.work_per_byte(WORK_PER_BYTE, value.len())?;
        let mut styles = self.styles.borrow_mut();
        if let Some(style) = styles.get(value) {
            return Ok(Rc::clone(style));
        }
        let mut style = String::with_capacity(value.len() + 1);
        let has_url = self.write_styles(0, meter, |writer| writer.attribute(value, &mut style))?;
        let style = Rc::from(style);
        if !has_url && styles.len() < REMEMBERED_STYLES_MAX {
            styles.insert(value.into(), Rc::clone(&style));
        }
        Ok(style)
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
            sheet.add(text, media, self.own.id_prefix(), writer);
        })?;
        Ok(())
    }

    /// Unlike an id, a class gains the prefix even if it starts like it: `m-4` is a common class.
    pub(super) fn classes(&self, tag: &str, value: &str) -> String {
        let prefix = self.own.id_prefix();
        let mut classes = String::with_capacity(2 * prefix.len() + value.len() + 1);
        for class in value.split_ascii_whitespace().take(LIST_ITEMS_MAX) {
            classes.extend([prefix, class, " "]);
            // The page's highlighter looks for it without the prefix.
            if self.own.lists.keeps_code_languages(tag)
                && let Some(language) = code_language(class)
            {
                classes.extend([&language, " "]);
            }
        }
        classes.pop();
        classes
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
                let url = self.own.url(written, UrlUse::ImgSource, meter)?;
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
