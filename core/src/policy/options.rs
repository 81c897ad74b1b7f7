//! The parts of a preset that are on or off.

use std::fmt;

/// Something that any policy can do or not, with [`enable`](crate::PolicyBuilder::enable) and
/// [`disable`](crate::PolicyBuilder::disable). The default policy has none of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PolicyOption {
    /// Removes what a browser would not show: `title`, `hidden`, `display: none` and their like.
    RemoveHiddenContent,
    /// Keeps a hidden wrapper if it holds the whole body, which a script was to show.
    RevealHiddenBody,
    /// Removes one-pixel images and frames, and counters in `noscript`.
    RemoveTrackingPixels,
    /// Gives images and players the sources that a lazy loader or a `noscript` holds, once each.
    LoadLazyImages,
    /// Writes an `iframe`, `embed` or `object` as a link, unless it stays as a frame.
    LinkEmbeds,
    /// Keeps what only a script would show: `amp-img`, `lite-youtube`, TeX in a `script`.
    RestoreScriptedContent,
    /// Writes what an inline style means as markup: emphasis, line breaks, an image's size, emoji, and a
    /// background that is the only picture.
    TranslateStyles,
    /// Follows a `base` element, and keeps the `dir` and `lang` of `html` and `body`. A body that is mostly
    /// right-to-left and says nothing gets `dir="rtl"`.
    UsePageContext,
    /// Keeps the words of a block that is not allowed apart from their neighbours, in a `div` if it can.
    KeepWordsApart,
    /// Shortens runs of blank lines, and removes line numbers, copy buttons and permalink marks.
    RemoveClutter,
    /// Gives paragraphs and line breaks to a body that has no tags.
    FormatPlainText,
    /// Makes links of the `http`, `https` and `www.` addresses in text, outside code.
    LinkBareUrls,
    /// Changes nothing, since the gate limits depth under every policy. Policy files may name it.
    FlattenDeepNesting,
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
    /// Keeps styles, style sheets and classes, and writes the body inside a box that confines them.
    /// Classes and ids get the id prefix. The box has its own list of CSS, so the policy can list no
    /// classes or style properties.
    StyledBox,
    /// Leaves out every URL that would load by itself, unless the context
    /// [allows that](crate::Context::with_remote_content), and
    /// [counts them](crate::SanitizedHtml::blocked_resources).
    BlockRemoteContent,
    /// Replaces a `cid:` URL with the context's [attachment](crate::Context::with_attachment) of that
    /// id, and leaves it out if there is none.
    MapAttachments,
    /// Leaves out a URL that no base has made absolute, since it would lead to the page's own site.
    /// A link within the body stays.
    DropRelativeUrls,
    /// Gives the quotes of the common mail programs the attribute `data-fumehood-quote`.
    MarkQuotes,
    /// Takes out the settings in Outlook's `xml` element, and keeps the look of forms, buttons and
    /// unknown elements as a `div` or a `span`. It also keeps tracking pixels from loading, and gives a
    /// link whose text names another host the attribute `data-fumehood-leads-to`.
    RepairMail,
    /// Makes links of domains such as `example.org/a`, which have no scheme and no `www.`.
    LinkBareDomains,
    /// Makes `mailto:` links of mail addresses.
    LinkMailAddresses,
    /// Shows a tag that is not allowed as the text that was typed, so `Vec<String>` loses nothing. An `&`
    /// starts a character reference only if that has its semicolon.
    EscapeTags,
    /// Keeps static figures in SVG that state their size: shapes, text, gradients, clips and `use`.
    InlineSvg,
}

impl PolicyOption {
    /// The repairs of the article policy, which a body goes through before it is filtered.
    pub(super) const REPAIRS: [Self; 12] = [
        Self::RemoveHiddenContent,
        Self::RevealHiddenBody,
        Self::RemoveTrackingPixels,
        Self::LoadLazyImages,
        Self::LinkEmbeds,
        Self::RestoreScriptedContent,
        Self::TranslateStyles,
        Self::UsePageContext,
        Self::KeepWordsApart,
        Self::RemoveClutter,
        Self::FormatPlainText,
        Self::LinkBareUrls,
    ];

    /// Every option.
    pub const ALL: &[Self] = &[
        Self::RemoveHiddenContent,
        Self::RevealHiddenBody,
        Self::RemoveTrackingPixels,
        Self::LoadLazyImages,
        Self::LinkEmbeds,
        Self::RestoreScriptedContent,
        Self::TranslateStyles,
        Self::UsePageContext,
        Self::KeepWordsApart,
        Self::RemoveClutter,
        Self::FormatPlainText,
        Self::LinkBareUrls,
        Self::FlattenDeepNesting,
        Self::NormalizeUrls,
        Self::RemoveTrackingParameters,
        Self::PrefixIdReferences,
        Self::InlineImages,
        Self::CodeLanguages,
        Self::TextAlign,
        Self::StyledBox,
        Self::BlockRemoteContent,
        Self::MapAttachments,
        Self::DropRelativeUrls,
        Self::MarkQuotes,
        Self::RepairMail,
        Self::LinkBareDomains,
        Self::LinkMailAddresses,
        Self::EscapeTags,
        Self::InlineSvg,
    ];
}

/// A set of options.
#[derive(Clone, Copy, Default, Hash)]
pub(crate) struct Options(u64);

impl Options {
    pub(super) const NONE: Self = Self(0);
    pub(super) const REPAIRS: Self = Self::NONE.with(&PolicyOption::REPAIRS);
    const BARE_HOSTS: Self = Self::NONE.with(&[
        PolicyOption::LinkBareDomains,
        PolicyOption::LinkMailAddresses,
    ]);
    /// Only the mail's stages carry these out.
    pub(crate) const FOR_MAIL: Self = {
        use PolicyOption::{BlockRemoteContent, MarkQuotes, RepairMail, StyledBox};
        Self::NONE.with(&[BlockRemoteContent, MarkQuotes, RepairMail, StyledBox])
    };
    /// Two of the npm package's modules leave out stages, for their size. These options read as off there, so that
    /// the compiler drops their code. The features act on no other target, so `--all-features` takes nothing away.
    const LEFT_OUT: Self = if cfg!(all(target_family = "wasm", feature = "without-repairs")) {
        Self(Self::FOR_MAIL.0 | Self::REPAIRS.0 | Self::BARE_HOSTS.0)
    } else if cfg!(all(target_family = "wasm", feature = "without-mail")) {
        Self::FOR_MAIL
    } else {
        Self::NONE
    };

    pub(super) const fn with(mut self, mut options: &[PolicyOption]) -> Self {
        while let [option, rest @ ..] = options {
            (self.0, options) = (self.0 | 1 << *option as u32, rest);
        }
        self
    }

    #[inline(always)]
    fn has_any(self, others: Self) -> bool {
        self.0 & others.0 & !Self::LEFT_OUT.0 != 0
    }

    #[inline(always)]
    pub(crate) fn has(self, option: PolicyOption) -> bool {
        self.has_any(Self(1 << option as u32))
    }

    #[inline(always)]
    pub(crate) fn has_repairs(self) -> bool {
        self.has_any(Self::REPAIRS) || self.links_bare_hosts()
    }

    #[inline(always)]
    pub(crate) fn links_bare_hosts(self) -> bool {
        self.has_any(Self::BARE_HOSTS)
    }

    #[inline(always)]
    pub(crate) fn is_for_mail(self) -> bool {
        self.has_any(Self::FOR_MAIL)
    }

    pub(crate) const fn can_run(self) -> bool {
        self.is_within(Self(!Self::LEFT_OUT.0))
    }

    pub(super) const fn is_within(self, others: Self) -> bool {
        self.0 & !others.0 == 0
    }

    #[inline]
    pub(super) fn set(&mut self, option: PolicyOption, is_on: bool) {
        self.0 = self.0 & !(1 << option as u32) | u64::from(is_on) << option as u32;
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = PolicyOption::ALL.iter().filter(|&&option| self.has(option));
        f.debug_set().entries(options).finish()
    }
}
