//! The URLs of a message's inline pictures, and which of them the cleaned parts show.

use std::collections::{HashMap, HashSet};

use fumehood_core::{Context, SanitizedHtml};

use crate::embedded::Embedded;
use crate::part::{Kind, Part};
use crate::roles::{Place, Placed};
use crate::{MessageContext, RawMessage};

const URL_IS_CHECKED: &str = "its start has been checked, or it is a raster picture";

#[derive(Debug)]
pub(crate) struct Pictures {
    context: MessageContext,
    /// The context that knows the pictures of each message, the enclosed ones too.
    by_message: HashMap<usize, Context>,
    pub(crate) embedded: Embedded,
    /// The numbers of parts.
    shown: HashSet<usize>,
}

impl Pictures {
    pub(crate) fn new(context: MessageContext, raw: &RawMessage) -> Self {
        Self {
            context,
            by_message: HashMap::new(),
            embedded: Embedded::new(raw),
            shown: HashSet::new(),
        }
    }

    pub(crate) fn is_shown(&self, number: usize) -> bool {
        self.shown.contains(&number)
    }

    /// For the HTML with this number, which may name pictures relative to its own `Content-Location`.
    pub(crate) fn context_of(&mut self, html: usize, parts: &[Placed]) -> Context {
        let Placed { part, place, .. } = &parts[html];
        let mut context = self.context_at(*place, parts);
        let base = part.header.location.as_deref().unwrap_or_default();
        let Some(folder) = base.rfind('/').map(|end| &base[..=end]) else {
            return context;
        };
        for (number, own) in parts.iter().enumerate().rev() {
            let location = own.part.header.location.as_deref();
            if let Some(relative) = location.and_then(|it| it.strip_prefix(folder))
                && (own.place.message, own.place.related) == (place.message, place.related)
            {
                context = context.with_attachment_location(relative, &own_id(number));
            }
        }
        context
    }

    /// Of two parts with one id, the HTML at `place` means the one that it is related to.
    fn context_at(&mut self, place: Place, parts: &[Placed]) -> Context {
        let in_message = self.by_message.remove(&place.message).unwrap_or_else(|| {
            let is_in_message = |own: Place| own.message == place.message;
            self.with_parts(self.context.parts.clone(), parts, is_in_message)
        });
        self.by_message.insert(place.message, in_message.clone());
        let mut groups = parts.iter().filter(|own| own.part.kind == Kind::Picture);
        if groups.all(|own| own.place.related == place.related) {
            return in_message;
        }
        let is_related = |own: Place| own.related.is_some() && own.related == place.related;
        self.with_parts(in_message, parts, is_related)
    }

    /// Of two with one id, the first counts.
    fn with_parts(
        &self,
        mut context: Context,
        parts: &[Placed],
        is_meant: impl Fn(Place) -> bool,
    ) -> Context {
        let meant = (parts.iter().enumerate().rev()).filter(|(_, own)| is_meant(own.place));
        let mut ids = Vec::new();
        for (number, Placed { part, .. }) in meant.filter(|(_, own)| !own.part.kind.is_text()) {
            let Some(url) = self.url(number, part) else {
                continue;
            };
            // Some programs name a picture by its file.
            if let Some(name) = &part.header.name {
                context = context.with_attachment(name, &url).expect(URL_IS_CHECKED);
            }
            if let Some(location) = &part.header.location {
                let id = own_id(number);
                context = context.with_attachment(&id, &url).expect(URL_IS_CHECKED);
                context = context.with_attachment_location(location, &id);
            }
            ids.extend(part.header.id.as_ref().map(|id| (id, url)));
        }
        // They come last, to win over the names of files.
        for (id, url) in ids {
            context = context.with_attachment(id, &url).expect(URL_IS_CHECKED);
        }
        context
    }

    /// A link can lead to any part that the service serves. Only a picture can be embedded.
    fn url(&self, number: usize, part: &Part) -> Option<String> {
        let embedded = || {
            let (media_type, token) = (&part.header.media_type, self.embedded.token(number));
            format!("data:{media_type};base64,{token}")
        };
        match &self.context.url_start {
            Some(start) => Some(format!("{start}{number}")),
            None => (part.kind == Kind::Picture).then(embedded),
        }
    }

    /// The markup and the context that show one picture alone.
    pub(crate) fn alone(&self, number: usize, picture: &Part) -> (String, Context) {
        let name = picture.header.name.as_deref().unwrap_or_default();
        let alt = name.replace('&', "&amp;").replace('"', "&quot;");
        let url = self.url(number, picture).expect("a picture has a URL");
        let context = self.context.parts.clone().with_attachment("picture", &url);
        (
            format!(r#"<div><img src="cid:picture" alt="{alt}"></div>"#),
            context.expect(URL_IS_CHECKED),
        )
    }

    /// Notes which pictures `html` shows, and puts in the bytes of those that are embedded.
    pub(crate) fn complete(&mut self, html: SanitizedHtml, parts: &[Placed]) -> SanitizedHtml {
        if let Some(start) = &self.context.url_start {
            let escaped = start.replace('&', "&amp;");
            // In a sheet, in an attribute, and in a `style` attribute.
            for opening in
                [["\"", start], ["\"", &escaped], ["&quot;", &escaped]].map(|it| it.concat())
            {
                let rests = html.as_str().split(&opening).skip(1);
                let numbers = rests.filter_map(|rest| rest.split(['"', '&']).next()?.parse().ok());
                self.shown
                    .extend(numbers.filter(|number: &usize| *number < parts.len()));
            }
        }
        (self.embedded).fill_in(html, parts, |number| _ = self.shown.insert(number))
    }
}

/// The id by which a `Content-Location` leads to the part with this number.
fn own_id(number: usize) -> String {
    format!("{number}@fumehood.invalid")
}
