//! Which elements and comments stay.

use std::borrow::{Borrow, Cow};
use std::collections::HashSet;

use super::{Builder, add, remove};

impl<'a> Builder<'a> {
    /// Keeps these elements. The tags of any other go, and its content stays. `html`, `head` and `body`
    /// cannot be kept, since a fragment has none.
    pub fn tags(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.tags = Cow::Owned(value.into_iter().collect()))
    }

    /// Adds to the [`tags`](Self::tags).
    pub fn add_tags<T: 'a + ?Sized + Borrow<str>, I: IntoIterator<Item = &'a T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| add(config.tags.to_mut(), it))
    }

    /// Removes from the [`tags`](Self::tags).
    pub fn rm_tags<'b, T: 'b + ?Sized + Borrow<str>, I: IntoIterator<Item = &'b T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| remove(config.tags.to_mut(), it))
    }

    /// A copy of the [`tags`](Self::tags).
    pub fn clone_tags(&self) -> HashSet<&'a str> {
        self.config().tags.iter().copied().collect()
    }

    /// Removes these elements with all that is inside them. The default is `script` and `style`.
    pub fn clean_content_tags(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.clean_content_tags = Cow::Owned(value.into_iter().collect()))
    }

    /// Adds to the [`clean_content_tags`](Self::clean_content_tags).
    pub fn add_clean_content_tags<T: 'a + ?Sized + Borrow<str>, I: IntoIterator<Item = &'a T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| add(config.clean_content_tags.to_mut(), it))
    }

    /// Removes from the [`clean_content_tags`](Self::clean_content_tags).
    pub fn rm_clean_content_tags<
        'b,
        T: 'b + ?Sized + Borrow<str>,
        I: IntoIterator<Item = &'b T>,
    >(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| remove(config.clean_content_tags.to_mut(), it))
    }

    /// A copy of the [`clean_content_tags`](Self::clean_content_tags).
    pub fn clone_clean_content_tags(&self) -> HashSet<&'a str> {
        self.config().clean_content_tags.iter().copied().collect()
    }

    /// Removes comments, which is the default, or keeps them.
    pub fn strip_comments(&mut self, value: bool) -> &mut Self {
        self.change(|config| config.strip_comments = value)
    }

    /// Whether comments are removed.
    pub fn will_strip_comments(&self) -> bool {
        self.config().strip_comments
    }
}
