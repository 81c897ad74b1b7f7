//! CSS, on the tokens of `cssparser`. This layer knows no policy: callers say what may stay.
//!
//! Every function here takes time linear in its input, and recurses only to a fixed depth. Of
//! `cssparser` we use the tokenizer, its skipping of blocks and its escaping. We avoid
//! `RuleBodyParser`, which reads a failed declaration again as a nested rule, once for each level.
//! Declarations so plain that their tokens are obvious are read without it, for speed.

mod attribute_test;
mod condition;
mod declarations;
mod escape;
#[cfg(test)]
mod generated;
mod limits;
mod load;
mod plain;
mod property_filter;
mod selector;
mod sheet;
mod style_writer;
mod value;
mod vocabulary;
mod work;

pub(crate) use attribute_test::{AttributeTest, MATCHES_ATTRIBUTE};
pub(crate) use declarations::{Declaration, declarations, winners};
pub(crate) use escape::push_string;
pub(crate) use load::Load;
pub(crate) use property_filter::{Fidelity, UrlAnswer, filter_properties};
pub(crate) use selector::{BODY_STAND_IN, HTML_STAND_IN};
pub(crate) use sheet::Sheet;
pub(crate) use style_writer::StyleWriter;
pub(crate) use value::{Part, Value};
pub(crate) use vocabulary::{Pseudo, ValueRule, Vocabulary};
pub(crate) use work::Census;
