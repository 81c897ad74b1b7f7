//! Why the gate says no.

use std::ops::SubAssign;

use crate::Misfit;

/// What is wrong with some markup. The message holds none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not in the gate's language.
    #[error("the markup is not in the spelling that the gate reads")]
    Spelling,
    /// An element or an attribute is not on the gate's lists.
    #[error("an element or an attribute is not allowed")]
    Name,
    /// A URL has a scheme that is not allowed, or would load where loads are blocked.
    #[error("a URL is not allowed")]
    Url,
    /// An id or a class lacks its prefix.
    #[error("an id or a class lacks its prefix")]
    Prefix,
    /// A declaration, a selector or a condition is not allowed.
    #[error("a style is not allowed")]
    Style,
    /// An element or some text cannot stand in this place.
    #[error("a browser would not leave an element or its text where it is")]
    Nesting(Misfit),
    /// It would take the page past one of the [limits](crate::limits).
    #[error("the page would cost a browser too much")]
    Limit,
}

/// A check that has passed, or why it has not.
pub type Check<T = ()> = Result<T, Rejection>;

pub(crate) fn require(holds: bool, otherwise: Rejection) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Takes `amount` from what is `spare` of a limit, if there is that much.
pub(crate) fn spend<T: Copy + Ord + SubAssign>(spare: &mut T, amount: T) -> Check {
    require(amount <= *spare, Rejection::Limit).map(|()| *spare -= amount)
}
