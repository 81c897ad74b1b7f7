//! CSS, on the tokens of `cssparser`. This layer knows no policy: callers say what may stay.
//!
//! Every function here takes time linear in its input, and recurses only to a fixed depth. Of
//! `cssparser` we use the tokenizer, its skipping of blocks and its escaping. We avoid
//! `RuleBodyParser`, which reads a failed declaration again as a nested rule, once for each level.

mod declarations;
#[cfg(test)]
mod generated;
mod property_filter;
mod value;

pub(crate) use declarations::{Declaration, declarations, winners};
pub(crate) use property_filter::{Fidelity, UrlAnswer, filter_properties};
pub(crate) use value::{Part, Value};
