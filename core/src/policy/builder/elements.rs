//! Which elements stay.

use super::{PolicyBuilder, lowercase};
use crate::html::Typing;
use crate::policy::{PolicyOption, forbidden};
use fumehood_gate::NameKind;

impl PolicyBuilder {
    /// Keeps these elements.
    pub fn allow_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.tags.extend(lowercase(tags));
        self
    }

    /// Keeps these elements, and no others.
    pub fn set_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.tags.clear();
        self.remove_tags(["iframe", "svg"]).allow_tags(tags)
    }

    /// Removes the tags of these elements, and keeps what is inside them unless they are
    /// [dropped](Self::drop_tags). Removing `iframe` allows no more frames, and removing `svg` turns
    /// [`InlineSvg`](PolicyOption::InlineSvg) off.
    pub fn remove_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for tag in lowercase(tags) {
            self.note(forbidden::check_spelling(NameKind::Tag, &tag));
            self.lists.tags.remove(&tag);
            if tag == "iframe" {
                self.lists.frame_hosts.clear();
                self.lists.allows_any_frame = false;
            } else if tag == "svg" {
                self.lists.options.set(PolicyOption::InlineSvg, false);
            }
        }
        self
    }

    /// Removes these elements with all that is inside them, as is done to `script` and `style`.
    pub fn drop_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let tags: Vec<_> = lowercase(tags).collect();
        self = self.remove_tags(&tags);
        self.lists.dropped_tags.extend(tags);
        self
    }

    /// Drops these elements with their content, and no others. The source of a `script` or `style`
    /// that is not listed shows as text.
    pub fn set_dropped_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.dropped_tags.clear();
        self.drop_tags(tags)
    }

    /// Keeps each `iframe` whose `https` URL has exactly one of these hosts, sandboxed and empty.
    /// Other frames go, or under [`Policy::article`](crate::Policy::article) become links.
    ///
    /// A frame runs its own scripts under its own origin, so list only hosts that you trust with
    /// that, and never your own.
    pub fn allow_frame_hosts(mut self, hosts: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.lists.frame_hosts.extend(lowercase(hosts));
        self
    }

    /// Also keeps each `iframe` whose `https` URL has a host that is not [listed](Self::allow_frame_hosts).
    ///
    /// Its sandbox lacks `allow-same-origin`, so it cannot act as your own site, even if it leads there.
    /// A player that needs its cookies or storage has to be listed.
    pub fn allow_any_frame(mut self, is_allowed: bool) -> Self {
        self.lists.allows_any_frame = is_allowed;
        self
    }

    /// For the Python package: reads tags as Bleach does. It is not public API.
    #[doc(hidden)]
    pub fn read_as_bleach(mut self, strips: bool, keeps_comments: bool) -> Self {
        self.lists.typing = Some(Typing::Bleach {
            strips,
            keeps_comments,
        });
        self
    }
}
