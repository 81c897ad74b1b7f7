//! Which parts are shown, which stand for the same as those, and which are only listed.

use std::ops::Range;

use fumehood_core::MailKind;
use fumehood_core::hashing::HashSet;

use crate::MessageError;
use crate::part::{Disposition, Kind, Part, bare_id};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Shown,
    /// An alternative that is shown only if one of the parts with these numbers is refused, or all are blank.
    Reserve(Range<usize>),
    /// Any other alternative to what is shown.
    Alternative,
    Listed,
}

/// A part, and where it stands in its message.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub(crate) part: Part,
    pub(crate) role: Role,
    pub(crate) place: Place,
    /// Why it was not read, if it is an enclosed message.
    pub(crate) error: Option<MessageError>,
}

/// What a part has from the parts around it. Those are known by the order in which they begin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    /// The innermost message. A reference to a picture does not lead out of it.
    pub(crate) message: usize,
    /// The innermost `multipart/related` in that.
    pub(crate) related: Option<usize>,
    pub(crate) mail_kind: MailKind,
    pub(crate) is_in_attachment: bool,
    pub(crate) depth: usize,
}

impl Placed {
    pub(crate) fn new(part: Part, place: Place) -> Self {
        let is_attached = part.header.disposition == Disposition::Attachment;
        let role = if is_attached || place.is_in_attachment || part.kind == Kind::File {
            Role::Listed
        } else {
            Role::Shown
        };
        Self {
            part,
            role,
            place,
            error: None,
        }
    }

    /// How well it stands for the message.
    fn rank(&self) -> u8 {
        let Part {
            header, kind, body, ..
        } = &self.part;
        match kind {
            _ if self.role != Role::Shown || body.get().trim_ascii_start().is_empty() => 0,
            Kind::Html => 3,
            Kind::Text(_) | Kind::Heading if header.media_type == "text/plain" => 2,
            Kind::Text(_) => 1,
            _ => 0,
        }
    }
}

fn rank(parts: &[Placed]) -> u8 {
    parts.iter().map(Placed::rank).max().unwrap_or(0)
}

/// For a `multipart/alternative`, whose `children` each hold the parts with some numbers.
pub(crate) fn choose_alternative(parts: &mut [Placed], mut children: Vec<Range<usize>>) {
    // A second text of one type is no other form of the first, but a footer or the like, and stays shown.
    let mut types = HashSet::default();
    children.retain(|child| match &parts[child.clone()] {
        [own] if own.rank() > 0 => types.insert(own.part.header.media_type.clone()),
        _ => true,
    });
    // The last of equals is the sender's favourite.
    children.sort_by_cached_key(|child| rank(&parts[child.clone()]));
    let Some(chosen) = children.pop_if(|best| rank(&parts[best.clone()]) > 0) else {
        return;
    };
    for (place, child) in children.into_iter().rev().enumerate() {
        for other in &mut parts[child] {
            other.role = match other.role {
                Role::Listed => Role::Listed,
                // No text can stand for a picture.
                _ if !other.part.kind.is_text() => Role::Listed,
                Role::Shown if place == 0 => Role::Reserve(chosen.clone()),
                _ => Role::Alternative,
            };
        }
    }
}

/// For a `multipart/related`. Text that has an id is a resource of the root, and not for a reader.
///
/// <https://www.rfc-editor.org/rfc/rfc2387#section-3.2>
pub(crate) fn choose_root(
    parts: &mut [Placed],
    children: &[(Range<usize>, Option<String>)],
    start: Option<&str>,
) {
    let start = start.map(bare_id);
    let readable = || (children.iter()).filter(|(child, _)| rank(&parts[child.clone()]) > 0);
    let named = readable().find(|(_, id)| start.is_some() && id.as_deref() == start);
    let Some((root, _)) = named.or_else(|| readable().next()) else {
        return;
    };
    for (child, _) in children.iter().filter(|(child, _)| child != root) {
        if let [Placed { part, role, .. }] = &mut parts[child.clone()]
            && part.kind.is_text()
            && (part.header.id.is_some() || part.header.location.is_some())
        {
            *role = Role::Listed;
        }
    }
}
