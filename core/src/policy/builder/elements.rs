//! Which elements stay.

use super::{PolicyBuilder, lowercase};
use crate::policy::forbidden;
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
        self.lists.frame_hosts.clear();
        self.allow_tags(tags)
    }

    /// Removes the tags of these elements, and keeps what is inside them unless they are
    /// [dropped](Self::drop_tags). Removing `iframe` empties
    /// the list of frame hosts.
    pub fn remove_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for tag in lowercase(tags) {
            self.note(forbidden::check_spelling(NameKind::Tag, &tag));
            self.lists.tags.remove(&tag);
            if tag == "iframe" {
                self.lists.frame_hosts.clear();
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
}
