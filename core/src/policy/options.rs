//! The parts of a preset that are on or off.

use std::fmt;

/// Something that any policy can do or not, with [`enable`](crate::PolicyBuilder::enable) and
/// [`disable`](crate::PolicyBuilder::disable). The default policy has none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PolicyOption {
    /// Repairs the body before it is filtered: lazy images, embeds, hidden text and the like.
    RepairArticles,
    /// Writes URLs so that they mean the same on every page, and removes sources that would fetch
    /// the page itself or that no browser would pick.
    NormalizeUrls,
    /// Removes `utm_source`, `fbclid` and their like from URLs.
    RemoveTrackingParameters,
    /// Gives the id prefix also to `name`, and to whatever refers to an id: `href="#note"`, `headers`,
    /// `for`. So footnotes go on working.
    PrefixIdReferences,
    /// Keeps a raster image in the `data:` URL of an `img`.
    InlineImages,
    /// Keeps classes like `language-rust` on `pre` and `code`, for a highlighter.
    CodeLanguages,
    /// Keeps the `text-align` of a `style`.
    TextAlign,
}

impl PolicyOption {
    /// Every option.
    pub(crate) const ALL: &[Self] = &[
        Self::RepairArticles,
        Self::NormalizeUrls,
        Self::RemoveTrackingParameters,
        Self::PrefixIdReferences,
        Self::InlineImages,
        Self::CodeLanguages,
        Self::TextAlign,
    ];
}

/// A set of options.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options(u64);

impl Options {
    #[inline]
    pub(crate) fn has(self, option: PolicyOption) -> bool {
        self.0 & (1 << option as u32) != 0
    }

    pub(super) fn set(&mut self, option: PolicyOption, is_on: bool) {
        self.0 = self.0 & !(1 << option as u32) | u64::from(is_on) << option as u32;
    }
}

impl FromIterator<PolicyOption> for Options {
    fn from_iter<I: IntoIterator<Item = PolicyOption>>(options: I) -> Self {
        let mut set = Self::default();
        options.into_iter().for_each(|option| set.set(option, true));
        set
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = PolicyOption::ALL.iter().filter(|&&option| self.has(option));
        f.debug_set().entries(options).finish()
    }
}
