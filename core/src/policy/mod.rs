//! What may stay in the output. It can only narrow what the gate admits, and tells that its lists in [`gate`].
//!
//! [`presets`] and the [`builder`] fill in [`lists`] and [`options`], which [`forbidden`] checks and
//! [`compile`] turns into [`rules`], one for each [`element`]. [`attribute_filter`] and [`url_filter`]
//! have the last word on each value; they draw on [`urls`], the body's [`context`] and the service's
//! [`hook`]s and [`proxy`]. [`final_values`] recognises those that need nothing.

mod attribute_filter;
mod broad_preset;
mod builder;
mod compile;
mod context;
mod digest;
mod element;
mod error;
#[cfg(feature = "serde")]
mod file;
mod final_values;
mod for_context;
mod forbidden;
mod foreign_names;
mod gate;
mod hook;
mod lists;
mod mail_preset;
mod options;
pub(crate) mod presets;
mod proxy;
mod rules;
mod text_align;
mod url_filter;
pub(crate) mod urls;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock, OnceLock};

use fumehood_gate::Gate;

pub(crate) use attribute_filter::{AttributeFilter, Blocking, LIST_ITEMS_MAX, code_language};
pub use builder::{PolicyBuilder, RelativeUrls};
pub use context::{Context, ContextError, MailKind};
#[cfg(feature = "drop-in")]
pub(crate) use element::LinkRel;
pub(crate) use element::{
    AttributeRule, Check, Content, ElementRule, KeptAttribute, Origin, Treatment, UrlSyntax,
    UrlUse, retain_swapping,
};
pub use error::PolicyError;
#[cfg(feature = "serde")]
pub use file::PolicyFileError;
use for_context::Variants;
pub(crate) use foreign_names::SVG_NAMES;
pub use hook::{
    AttributeVerdict, FoundAttribute, FoundLink, FoundUrl, LinkVerdict, UrlRole, UrlVerdict,
};
pub(crate) use lists::Lists;
pub(crate) use options::Options;
pub use options::PolicyOption;
pub(crate) use rules::{Rules, Settings};
pub(crate) use urls::srcset;

/// The one marker of quoted text.
pub(crate) const QUOTE_ATTRIBUTE: &str = "data-fumehood-quote";
/// On a link whose text names another host, the one that it leads to.
pub(crate) const LEADS_TO_ATTRIBUTE: &str = "data-fumehood-leads-to";
/// On the `svg` that stands in for a figure until the gate gets it, the figure's markup.
pub(crate) const FIGURE_ATTRIBUTE: &str = "fumehood-figure";
/// Stands in for the spans around a formula from KaTeX, with the formula's layout in that attribute.
pub(crate) const KATEX_ELEMENT: &str = "fumehood-katex";

/// Which elements, attributes and URLs stay in the output. Cheap to clone.
///
/// [`Policy::default`] gives the bytes of `ammonia::clean`. [`Policy::article`] keeps and
/// repairs what articles need. [`into_builder`](Self::into_builder) starts a policy of your own from
/// either. No policy can write markup that runs script in the page. Some that can be built are unwise all
/// the same: an `id` or `name` with no prefix can stand in for one of the page's own, and a `dialog` or
/// a `popover` can cover the page.
///
/// Policies with the same settings are equal, however they were made. A hook is equal only to its
/// own clones.
#[derive(Clone)]
pub struct Policy(Arc<Compiled>);

struct Compiled {
    lists: Lists,
    rules: Rules,
    gate: OnceLock<Gate>,
    gate_for_stored: OnceLock<Gate>,
    /// Of the lists, so that a cache can compare policies for each request.
    digest: OnceLock<[u8; 32]>,
    variants: Variants,
}

impl Policy {
    /// The policy under which an article reads as its author meant it to.
    ///
    /// Footnotes work, URLs resolve against the [`Context`]'s base, lazy images
    /// load, and video, audio and MathML stay. Embeds become links. Hidden text, one-pixel images
    /// and tracking parameters go. So does a relative URL if there is no base.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let html = Sanitizer::new()
    ///     .with_policy(Policy::article())
    ///     .clean("<img src=blank.gif data-src='https://example.org/owl.jpg?utm_source=feed'>")?;
    /// assert_eq!(html.as_str(), r#"<img src="https://example.org/owl.jpg">"#);
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn article() -> Self {
        static ARTICLE: LazyLock<Policy> = LazyLock::new(|| Policy::compile(presets::article()));
        ARTICLE.clone()
    }

    /// The policy under which a mail looks as its sender designed it, inside a box in your own page.
    ///
    /// Styles and style sheets stay, and cannot reach outside the box. Remote content is blocked
    /// until the [`Context`] allows it, `cid:` URLs lead to its attachments, links open in a new
    /// tab, and quotes are marked.
    ///
    /// ```
    /// use fumehood_core::{Context, Policy, Sanitizer};
    ///
    /// let context = Context::new()
    ///     .with_id_prefix("mail-7-")?
    ///     .with_attachment("logo@example.org", "/mails/7/parts/2")?;
    /// let mail = Sanitizer::new().with_policy(Policy::mail()).clean_with(
    ///     "<style>.big { font-size: 32px }</style><p class=big>Hello
    ///      <img src=cid:logo@example.org><img src=https://example.org/opened.gif>",
    ///     &context,
    /// )?;
    /// assert!(mail.as_str().contains(".mail-7-big{font-size:32px}"));
    /// assert!(mail.as_str().contains(r#"<img src="/mails/7/parts/2"><img>"#));
    /// assert_eq!((mail.blocked_resources(), &*mail.snippet()), (1, "Hello"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn mail() -> Self {
        static MAIL: LazyLock<Policy> = LazyLock::new(|| Policy::compile(mail_preset::mail()));
        MAIL.clone()
    }

    /// Nearly all of static HTML, for the output of a rich-text editor: sections, players, formulas, figures
    /// in SVG, classes and the usual inline styles. It repairs nothing, and has no forms. Ids get a prefix.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let raw = "<section class=note style='color: red; position: fixed' onclick=steal()>Hello";
    /// let html = Sanitizer::new().with_policy(Policy::broad()).clean(raw)?;
    /// assert_eq!(html.as_str(), r#"<section class="note" style="color:red">Hello</section>"#);
    /// # Ok::<(), fumehood_core::Refusal>(())
    /// ```
    #[must_use]
    pub fn broad() -> Self {
        static BROAD: LazyLock<Policy> = LazyLock::new(|| Policy::compile(broad_preset::broad()));
        BROAD.clone()
    }

    /// The default policy with no tags allowed, as `ammonia::Builder::empty` is. Only text stays.
    ///
    /// ```
    /// use fumehood_core::{Policy, Sanitizer};
    ///
    /// let chat = Policy::empty().into_builder().allow_tags(["b"]).build()?;
    /// let html = Sanitizer::new().with_policy(chat).clean("<h1>Hello, <b>you</b></h1>")?;
    /// assert_eq!(html.as_str(), "Hello, <b>you</b>");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn empty() -> Self {
        let mut lists = presets::default();
        lists.tags.clear();
        Self::compile(lists)
    }

    /// Starts a policy that differs from this one.
    pub fn into_builder(self) -> PolicyBuilder {
        PolicyBuilder::new(self.lists().clone())
    }

    /// Whether `option` is on.
    #[must_use]
    #[inline(always)]
    pub fn has_option(&self, option: PolicyOption) -> bool {
        self.lists().options.has(option)
    }

    fn compile(lists: Lists) -> Self {
        Self(Arc::new(Compiled {
            rules: lists.rules(),
            lists,
            gate: OnceLock::new(),
            gate_for_stored: OnceLock::new(),
            digest: OnceLock::new(),
            variants: Variants::default(),
        }))
    }

    fn digest(&self) -> &[u8; 32] {
        self.0.digest.get_or_init(|| digest::of(self.lists()))
    }

    pub(crate) fn lists(&self) -> &Lists {
        &self.0.lists
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    pub(crate) fn gate(&self) -> &Gate {
        self.0.gate.get_or_init(|| self.lists().gate())
    }

    pub(crate) fn gate_for_stored(&self) -> &Gate {
        self.0
            .gate_for_stored
            .get_or_init(|| self.lists().gate_for_stored())
    }

    /// Whether this is the default policy itself, for which the reference is ammonia as it comes.
    #[cfg(feature = "ammonia")]
    pub(crate) fn is_default(&self) -> bool {
        Arc::ptr_eq(&self.0, &DEFAULT.0)
    }
}

static DEFAULT: LazyLock<Policy> = LazyLock::new(|| Policy::compile(presets::default()));

impl Default for Policy {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        self.digest() == other.digest()
    }
}

impl Eq for Policy {}

impl Hash for Policy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.digest());
    }
}

impl fmt::Debug for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Policy").field(self.lists()).finish()
    }
}
