//! The engines against ammonia, against each other, and against the budget.

mod attributes;
mod bleach;
mod budget;
mod context;
mod corpus;
mod elements;
mod gated;
mod generated;
mod layers;
mod markup;
mod mends;
mod option_pairs;
mod properties;
mod proxy;
mod seeded;
mod settings;
mod work;
