//! Why settings make no policy.

/// The filter compares each attribute of a tag with every allowed one.
pub(super) const ATTRIBUTES_MAX: usize = 120;

/// Why [`PolicyBuilder::build`](crate::PolicyBuilder::build) made no policy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PolicyError {
    /// A tag, attribute, attribute prefix, style property or URL scheme that cannot be safe.
    #[error("the {what} `{name}` cannot be allowed: {reason}")]
    #[non_exhaustive]
    Unsafe {
        /// What it is, such as `tag` or `URL scheme`.
        what: &'static str,
        /// Its name.
        name: String,
        /// What it could do.
        reason: &'static str,
    },
    /// Text that cannot be the name of what it was given as.
    #[error("{name:?} is not a valid {what}")]
    #[non_exhaustive]
    InvalidName {
        /// What it was given as, such as `tag` or `frame host`.
        what: &'static str,
        /// The text.
        name: String,
    },
    /// `rel` is both allowed on `a` and set.
    #[error(
        "`rel` cannot be both allowed on `a` and set; call `link_rel(None)` to keep the author's"
    )]
    RelConflict,
    /// A base URL, an id prefix, a proxy or a forced value that cannot be used.
    #[error("{value:?} cannot be the {what}: {reason}")]
    #[non_exhaustive]
    InvalidValue {
        /// What it was given as, such as `base URL`.
        what: &'static str,
        /// The text.
        value: String,
        /// What is wrong with it.
        reason: String,
    },
    /// One tag has more than 120 allowed attributes.
    #[error("more than {ATTRIBUTES_MAX} attributes are allowed on `{tag}`")]
    #[non_exhaustive]
    TooManyAttributes {
        /// The tag.
        tag: String,
    },
}
