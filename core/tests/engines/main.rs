//! The two engines against ammonia, against each other, and against the budget.

mod budget;
mod corpus;
mod generated;
mod markup;
mod properties;
