//! The URLs of a mail: its attachments, and what would load from elsewhere.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{AttributeFilter, PolicyOption, UrlRole, UrlUse, urls};
use crate::budget::Meter;

impl AttributeFilter<'_> {
    /// Whether the policy has an option that only the mail's stages carry out.
    pub(crate) fn is_for_mail(&self) -> bool {
        use PolicyOption::{BlockRemoteContent, MarkQuotes, RepairMail, StyledBox};
        [BlockRemoteContent, MarkQuotes, RepairMail, StyledBox]
            .into_iter()
            .any(|option| self.has(option))
    }

    /// The service's URL for the attachment that `cid:{id}` names.
    ///
    /// <https://www.rfc-editor.org/rfc/rfc2392#section-2>
    pub(super) fn attachment<'v>(&self, id: &str, purpose: UrlUse) -> Option<Cow<'v, str>> {
        let id = urls::trim(id);
        // Many programs do not encode a `%` in the id.
        let url = (self
            .context
            .attachment(&percent_decode_str(id).decode_utf8_lossy()))
        .or_else(|| self.context.attachment(id))?;
        let suits_use = match purpose.role() {
            UrlRole::Frame => false,
            UrlRole::Image => true,
            UrlRole::Link | UrlRole::Media => !url.starts_with("data:"),
        };
        suits_use.then(|| url.to_owned().into())
    }

    /// Whether the resolved `url` is a link, or may load. If only the reader's consent is missing, it is
    /// counted as blocked.
    pub(super) fn may_load(&self, url: &str, purpose: UrlUse, meter: &Meter<'_>) -> bool {
        if !self.has(PolicyOption::BlockRemoteContent) || purpose.role() == UrlRole::Link {
            return true;
        }
        match urls::split_scheme(url).map(|(scheme, _)| scheme).as_deref() {
            Some("data") => true,
            None | Some("http" | "https") if self.context.loads_remote_content() => true,
            None | Some("http" | "https") => {
                meter.note_blocked();
                false
            }
            Some(_) => false,
        }
    }
}
