//! Which URLs stay, and in what form.

use std::borrow::{Borrow, Cow};
use std::collections::HashSet;

use fumehood_core::unchecked::Relative;

use super::{Builder, add, remove};
use crate::{Url, UrlRelative};

impl<'a> Builder<'a> {
    /// The schemes that a URL may have, without the colon. With any other, its attribute goes.
    pub fn url_schemes(&mut self, value: HashSet<&'a str>) -> &mut Self {
        self.change(|config| config.url_schemes = Cow::Owned(value))
    }

    /// Adds to the [`url_schemes`](Self::url_schemes).
    pub fn add_url_schemes<T: 'a + ?Sized + Borrow<str>, I: IntoIterator<Item = &'a T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| add(config.url_schemes.to_mut(), it))
    }

    /// Removes from the [`url_schemes`](Self::url_schemes).
    pub fn rm_url_schemes<'b, T: 'b + ?Sized + Borrow<str>, I: IntoIterator<Item = &'b T>>(
        &mut self,
        it: I,
    ) -> &mut Self {
        self.change(|config| remove(config.url_schemes.to_mut(), it))
    }

    /// A copy of the [`url_schemes`](Self::url_schemes).
    pub fn clone_url_schemes(&self) -> HashSet<&'a str> {
        (*self.config().url_schemes).clone()
    }

    /// Sets what becomes of relative URLs. By default they stay as they are.
    pub fn url_relative(&mut self, value: UrlRelative<'a>) -> &mut Self {
        self.change(|config| config.url_relative = value.into_setting())
    }

    /// Whether relative URLs are set to [`UrlRelative::Deny`].
    pub fn is_url_relative_deny(&self) -> bool {
        matches!(self.config().url_relative, Relative::Deny)
    }

    /// Whether relative URLs are set to [`UrlRelative::PassThrough`].
    pub fn is_url_relative_pass_through(&self) -> bool {
        matches!(self.config().url_relative, Relative::PassThrough)
    }

    /// Whether relative URLs are set to [`UrlRelative::RewriteWithBase`].
    pub fn is_url_relative_rewrite_with_base(&self) -> bool {
        matches!(self.config().url_relative, Relative::RewriteWithBase(_))
    }

    /// Whether relative URLs are set to [`UrlRelative::RewriteWithRoot`].
    pub fn is_url_relative_rewrite_with_root(&self) -> bool {
        matches!(self.config().url_relative, Relative::RewriteWithRoot { .. })
    }

    /// Whether relative URLs are set to [`UrlRelative::Custom`].
    pub fn is_url_relative_custom(&self) -> bool {
        matches!(self.config().url_relative, Relative::Custom(_))
    }

    /// The URL in [`UrlRelative::RewriteWithBase`], if that is the setting.
    pub fn url_relative_base(&self) -> Option<&Url> {
        match &self.config().url_relative {
            Relative::RewriteWithBase(base) => Some(base),
            _ => None,
        }
    }
}
