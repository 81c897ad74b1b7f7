//! The mail policy, through the public API.

mod browser;
mod cost;
mod markup;
mod options;
mod plain_text;
mod properties;
mod reading;
mod remote;
mod replies;
mod scope;
mod sheets;
mod short_way;
mod soundness;
mod styles;
mod support;
