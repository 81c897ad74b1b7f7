//! Styles and classes under [`StyledBox`](super::PolicyOption::StyledBox).

use std::borrow::Cow;

use super::attribute_filter::{Filtered, LIST_ITEMS_MAX, code_language};
use super::box_vocabulary::VOCABULARY;
use super::{AttributeFilter, UrlUse};
use crate::budget::{Meter, Stop};
use crate::css::{Sheet, StyleWriter, UrlAnswer};

/// Plain declarations take a fifth of this, and the costliest tokens twice as much (`css-many-broken`).
const WORK_PER_BYTE: usize = 24;

impl AttributeFilter<'_> {
    pub(super) fn box_style<'v>(&self, value: &str, meter: &Meter<'_>) -> Filtered<'v> {
        meter.work_per_byte(WORK_PER_BYTE, value.len())?;
        let mut style = String::with_capacity(value.len() + 1);
        self.write_styles(0, meter, |writer| writer.attribute(value, &mut style))?;
        Ok((!style.is_empty()).then_some(style.into()))
    }

    /// Adds what may stay of a `style` element's `text` to `sheet`.
    pub(crate) fn add_sheet(
        &self,
        sheet: &mut Sheet,
        text: &str,
        media: &str,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        meter.work_per_byte(WORK_PER_BYTE, text.len() + media.len())?;
        self.write_styles(sheet.written_bytes(""), meter, |writer| {
            sheet.add(text, media, self.id_prefix(), writer);
        })
    }

    /// Unlike an id, a class gains the prefix even if it starts like it: `m-4` is a common class.
    pub(super) fn box_classes<'v>(&self, tag: &str, value: &str) -> Option<Cow<'v, str>> {
        let mut classes = String::with_capacity(2 * self.id_prefix().len() + value.len() + 1);
        for class in value.split_ascii_whitespace().take(LIST_ITEMS_MAX) {
            classes.extend([self.id_prefix(), class, " "]);
            // The page's highlighter looks for it without the prefix.
            if self.lists.keeps_code_languages(tag)
                && let Some(language) = code_language(class)
            {
                classes.extend([&language, " "]);
            }
        }
        classes.pop().map(|_| classes.into())
    }

    /// Lends `write` a writer whose URLs this policy checks. They can grow, so they are counted as
    /// output, on top of `written_bytes`.
    fn write_styles(
        &self,
        mut written_bytes: usize,
        meter: &Meter<'_>,
        write: impl FnOnce(&mut StyleWriter<'_>),
    ) -> Result<(), Stop> {
        let mut status = Ok(());
        let mut check_url = |written: &str| {
            let url = status.and_then(|()| {
                let url = self.url(written, UrlUse::ImgSource, meter)?;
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
            vocabulary: &VOCABULARY,
            check_url: &mut check_url,
        });
        status
    }
}
