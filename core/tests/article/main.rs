//! The article policy and policies of one's own, as a feed reader uses them. Every body goes through
//! both engines.

mod builder;
mod cases;
mod corpus;
mod cost;
mod embeds;
mod hidden;
mod hook;
mod images;
mod links;
mod noscript;
mod structure;
mod support;
mod text;
