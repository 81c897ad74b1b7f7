//! Runs minijinja's syntax tree by Jinja2's rules.
//!
//! minijinja's own evaluator has other rules for operators, scopes, imports and missing values, and
//! no way to change them.

mod expression;
mod loops;
mod macros;
mod position;
mod scope;
mod sink;
mod statement;
mod template;

pub(super) use loops::Loop;
pub(super) use scope::Variables;
pub(super) use sink::Sink;
pub(super) use template::{Module, run};
