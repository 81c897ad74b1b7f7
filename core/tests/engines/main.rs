//! The two engines against ammonia, against each other, and against the budget.

mod attributes;
mod budget;
mod corpus;
mod elements;
mod generated;
mod markup;
mod properties;
