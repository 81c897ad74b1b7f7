//! CSS, on the tokens of `cssparser`. This layer knows no policy. It reads what a browser would, and
//! writes that in the gate's spelling; the gate says what may stay.
//!
//! Every function here takes time linear in its input, and recurses only to a fixed depth. Of
//! `cssparser` we use the tokenizer, its skipping of blocks and its escaping. We avoid
//! `RuleBodyParser`, which reads a failed declaration again as a nested rule, once for each level.
//! Declarations and selectors so plain that their tokens are obvious are read without it, for speed.

mod attribute_test;
mod condition;
mod declarations;
mod escape;
mod font_size;
mod functions;
#[cfg(test)]
mod generated;
mod media;
mod plain;
mod plain_selectors;
mod property_filter;
mod selector;
mod sheet;
mod style_writer;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use attribute_test::AttributeTest;
pub(crate) use declarations::{Declaration, declarations, winners, with_lowercase_names};
pub(crate) use escape::push_string;
pub(crate) use font_size::cap as cap_font_size;
pub(crate) use property_filter::{UrlAnswer, filter_properties};
pub(crate) use sheet::Sheet;
pub(crate) use style_writer::StyleWriter;
pub(crate) use value::{Part, Value};
