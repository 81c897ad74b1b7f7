//! What every stage knows about HTML, whatever the policy.

mod dialect;
mod entities;
mod escape;
mod foreign_names;
mod kind;
mod literal;
mod name;
pub(crate) mod search;
mod visitor;

pub(crate) use dialect::Dialect;
pub(crate) use entities::{Place, character_reference, decode};
pub(crate) use escape::{escape_attribute, escape_text};
pub(crate) use foreign_names::{MATHML_NAMES, SVG_NAMES};
pub(crate) use kind::{KINDS, Kind};
pub(crate) use literal::Literal;
pub(crate) use name::Name;
pub(crate) use visitor::{Attribute, Namespace, Spelling, StartTag, Visitor};
