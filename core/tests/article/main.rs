//! The article policy and policies of one's own, as a feed reader uses them. Every body goes through
//! every engine.

mod browser;
mod builder;
mod cases;
mod clutter;
mod corpus;
mod cost;
mod direction;
mod document;
mod embeds;
mod figures;
mod forums;
mod hidden;
mod hook;
mod images;
mod katex;
mod links;
mod noscript;
mod options;
mod plain_text;
mod scripted;
mod stability;
mod structure;
mod styles;
mod support;
mod text;
