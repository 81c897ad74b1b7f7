//! An HTML parser that knows no policy.
//!
//! It is total: it parses every input as the content of a `div`, by the standard's
//! [fragment parsing algorithm] as html5ever implements it. Its time is linear in the input plus the
//! nodes that it makes, and it does not recurse.
//!
//! 1. The [`tokenizer`] cuts the input into text and tags.
//! 2. The [`tree_builder`] decides where each belongs, and tells a [`sink`].
//! 3. One sink is the [`linear`] pass, which hands each node straight to a [`Visitor`] and declines if
//!    a node has to move. The other is the [`tree`], which is visited once it is whole.
//!
//! [`parser`] joins the three. Doctypes are read but not kept, and comments only if the [`dialect`] says so.
//! [`typed`] comes before all that, where some tags are to show as text.
//!
//! [fragment parsing algorithm]: https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments

mod attribute;
#[cfg(test)]
mod cost_tests;
mod decoding_work;
mod dialect;
mod entities;
mod escape;
mod katex_end;
mod keywords;
mod linear;
mod name;
mod name_set;
#[cfg(test)]
mod outline;
mod parser;
mod prefix;
mod raw_name;
pub(crate) mod search;
mod sink;
#[cfg(test)]
mod tests;
mod tokenizer;
mod tree;
mod tree_builder;
mod typed;
mod visitor;

pub(crate) use attribute::{Attribute, Spelling};
pub(crate) use decoding_work::{decoding_work, pay_for_decoding};
pub(crate) use dialect::Dialect;
pub(crate) use entities::{TextKind, decode};
pub(crate) use escape::{escape_text, escaped_text_end};
pub(crate) use katex_end::find_katex_end;
pub(crate) use keywords::Keywords;
pub(crate) use name::{KNOWN_NAMES, Name, tag};
pub(crate) use name_set::NameSet;
pub(crate) use parser::{FirstTry, Parser};
pub(crate) use raw_name::RawName;
pub(crate) use tokenizer::scanner::{Opening, Scanner};
pub(crate) use typed::{Typing, as_typed};
pub(crate) use visitor::{Namespace, RawText, StartTag, Visitor};
