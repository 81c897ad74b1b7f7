//! The options of one call.

use std::borrow::Cow;
use std::mem;

use fumehood_core::{Context, ContextError, MailKind, SanitizedHtml};
use wasm_bindgen::JsValue;

use crate::host::option_error;

#[derive(Default)]
pub struct Call {
    pub context: Context,
    fold_label: Option<String>,
    pub attachment_urls: Option<String>,
    pub charset: Option<String>,
}

impl Call {
    /// From three texts for each option: its name, a key if it is a table, and a value.
    #[cfg_attr(small_build, optimize(size))]
    pub fn read(options: Vec<String>) -> Result<Self, JsValue> {
        let (mut call, mut texts) = (Self::default(), options.into_iter());
        while let (Some(name), Some(key), Some(value)) = (texts.next(), texts.next(), texts.next())
        {
            call.set(&name, &key, value).map_err(blame(&name))?;
        }
        Ok(call)
    }

    #[inline(never)]
    #[cfg_attr(small_build, optimize(size))]
    fn set(&mut self, name: &str, key: &str, value: String) -> Result<(), ContextError> {
        let context = mem::take(&mut self.context);
        self.context = match (name, &*value) {
            ("base", base) => context.with_base(base)?,
            ("idPrefix", prefix) => context.with_id_prefix(prefix)?,
            ("remoteContent", "true") => context.with_remote_content(true),
            ("darkScheme", "true") => context.with_dark_scheme(true),
            ("mailKind", "new") => context.with_mail_kind(MailKind::New),
            ("mailKind", "forward") => context.with_mail_kind(MailKind::Forward),
            ("attachments", url) => context.with_attachment(key, url)?,
            ("attachmentLocations", id) => context.with_attachment_location(key, id),
            _ => context,
        };
        match name {
            "foldQuotes" => self.fold_label = Some(value),
            "attachmentUrls" => self.attachment_urls = Some(value),
            "charset" => self.charset = Some(value),
            _ => {}
        }
        Ok(())
    }

    /// What a page prints of `html`.
    #[cfg_attr(small_build, optimize(size))]
    pub fn markup<'h>(&self, html: &'h SanitizedHtml) -> Cow<'h, str> {
        match &self.fold_label {
            Some(label) => html.folded(label).to_string().into(),
            None => html.as_str().into(),
        }
    }
}

pub fn blame(option: &str) -> impl Fn(ContextError) -> JsValue {
    move |error| option_error(format_args!("`{option}`: {error}"))
}
