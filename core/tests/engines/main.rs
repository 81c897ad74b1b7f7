//! The engines against ammonia, against each other, and against the budget.

mod attributes;
mod budget;
mod corpus;
mod elements;
mod generated;
mod layers;
mod markup;
mod properties;
mod settings;
