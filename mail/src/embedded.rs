//! Keeps the bytes of pictures out of the sanitizer. It sees a `data:` URL with a short token, and they
//! take the place of that afterwards. So a picture costs nothing to clean or to cache.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use data_encoding::{BASE64, HEXLOWER};
use fumehood_core::{SanitizedHtml, is_inflated_image};
use memchr::memmem;
use sha2::{Digest, Sha256};

use crate::RawMessage;
use crate::limits::EMBEDDED_MAX_BYTES;
use crate::part::Bytes;
use crate::roles::Placed;
use crate::transfer::is_base64;

const BASE64_START: &str = ";base64,";
/// A shorter picture is cheaper to leave where it is.
const LIFTED_MIN_BYTES: usize = 256;
/// The longest of `data:image/` and a format.
const URL_START_MAX_BYTES: usize = 16;

/// Unlike an `Arc<str>`, it is made without a copy.
struct Shared(Arc<String>);

impl AsRef<str> for Shared {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

#[derive(Debug)]
pub(crate) struct Embedded {
    bodies: Vec<Bytes>,
    /// A token is this hash of all `bodies`, and a number. So no sender can write one, and two messages
    /// that differ only in their pictures do not get one scope, in which the sheet of either would apply.
    token_start: OnceCell<String>,
    /// The Base64 that was lifted from HTML. Their numbers follow those of the parts.
    lifted: Vec<Arc<String>>,
    spare_bytes: usize,
}

impl Embedded {
    pub(crate) fn new(raw: &RawMessage) -> Self {
        Self {
            bodies: raw.parts.iter().map(|own| own.part.body.clone()).collect(),
            token_start: OnceCell::new(),
            lifted: Vec::new(),
            spare_bytes: EMBEDDED_MAX_BYTES.max(raw.size_bytes + raw.size_bytes / 2),
        }
    }

    pub(crate) fn token(&self, number: usize) -> String {
        let digest = || {
            let mut hash = Sha256::new();
            // A message is the same with either line end.
            for body in self.bodies.iter().map(Bytes::get) {
                let mut start = 0;
                for end in memchr::memchr_iter(b'\r', body).chain([body.len()]) {
                    hash.update(&body[start..end]);
                    start = end + 1;
                }
                hash.update(b"\r");
            }
            HEXLOWER.encode(&hash.finalize()[..20])
        };
        format!("{}{number}", self.token_start.get_or_init(digest))
    }

    /// `html` with a token for the Base64 of each long `data:` picture.
    pub(crate) fn lift<'h>(&mut self, html: &'h [u8]) -> Cow<'h, [u8]> {
        let (mut rest, mut kept) = (0, Vec::new());
        for at in memmem::find_iter(html, BASE64_START) {
            let start = at + BASE64_START.len();
            let Some(is_quoted) = url_is_quoted(&html[..at]) else {
                continue;
            };
            let belongs =
                |byte: &&u8| is_base64(**byte) || (is_quoted && byte.is_ascii_whitespace());
            let data = &html[start..start + html[start..].iter().take_while(belongs).count()];
            if data.len() >= LIFTED_MIN_BYTES {
                kept.extend_from_slice(&html[rest..start]);
                kept.extend_from_slice(
                    self.token(self.bodies.len() + self.lifted.len()).as_bytes(),
                );
                let digits = data.iter().copied().filter(|byte| is_base64(*byte));
                self.lifted
                    .push(digits.map(char::from).collect::<String>().into());
                rest = start + data.len();
            }
        }
        if rest == 0 {
            return html.into();
        }
        kept.extend_from_slice(&html[rest..]);
        kept.into()
    }

    /// `html` with pictures for its tokens. `note_shown` is told the number of each.
    pub(crate) fn fill_in(
        &mut self,
        html: SanitizedHtml,
        parts: &[Placed],
        mut note_shown: impl FnMut(usize),
    ) -> SanitizedHtml {
        let Some(token_start) = self.token_start.get() else {
            return html;
        };
        let mut encoded: HashMap<usize, Arc<String>> = HashMap::new();
        let mut inflated = HashMap::new();
        html.with_image_data(|token| {
            let number: usize = token.strip_prefix(token_start)?.parse().ok()?;
            let base64 = match parts.get(number) {
                None => self.lifted.get(number - parts.len())?,
                // Or each HTML part would decode it again, to no end.
                Some(own) if own.part.body.range.len() > self.spare_bytes => return None,
                Some(own) => {
                    let encode = || BASE64.encode(&own.part.content()).into();
                    encoded.entry(number).or_insert_with(encode)
                }
            };
            self.spare_bytes = self.spare_bytes.checked_sub(base64.len())?;
            let is_inflated = || is_inflated_image(base64);
            if *inflated.entry(number).or_insert_with(is_inflated) {
                return None;
            }
            note_shown(number);
            Some(Shared(Arc::clone(base64)))
        })
    }
}

/// `None` unless `before` ends as `src="data:image/png` or `url(data:image/png` do.
fn url_is_quoted(before: &[u8]) -> Option<bool> {
    let near = before.len().saturating_sub(URL_START_MAX_BYTES);
    match &before[..near + memmem::rfind(&before[near..], b"data:image/")?] {
        [.., b'=' | b'(', b'"' | b'\''] => Some(true),
        [.., b'=' | b'('] => Some(false),
        other => other.ends_with(b"(&quot;").then_some(true),
    }
}
