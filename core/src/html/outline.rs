//! A tree written out in full, for comparing it with html5ever's.

use std::fmt::Write;

use super::{Dialect, FirstTry, Parser, StartTag, TextKind, Visitor, decode};
use crate::budget::{Budget, Meter, Stop};

#[derive(Default)]
struct Outline(String);

impl Visitor for Outline {
    type Open = ();

    fn open(&mut self, tag: &StartTag<'_>) -> Result<(), Stop> {
        _ = write!(self.0, "«{:?} {}", tag.namespace, tag.name_text());
        for attribute in tag.attributes {
            _ = write!(
                self.0,
                " {}={:?}",
                attribute.name.normalized(),
                attribute.value()
            );
        }
        self.0.push('»');
        Ok(())
    }

    fn close(&mut self, (): ()) {
        self.0.push_str("«/»");
    }

    fn text(&mut self, escaped: &str) {
        // Decoding would also turn a carriage return into a line feed.
        for piece in escaped.split_inclusive('\r') {
            let text = piece.trim_end_matches('\r');
            self.0.extend(decode(text, TextKind::Text).escape_default());
            self.0.extend(piece[text.len()..].escape_default());
        }
    }
}

fn parse(input: &str, dialect: Dialect<'_>, first_try: FirstTry) -> (String, FirstTry) {
    let meter = &Meter::new(&Budget::UNLIMITED, input.len());
    let outline = Parser {
        input,
        dialect,
        meter,
    }
    .parse(first_try, Outline::default);
    let engine = if meter.used_tree() {
        FirstTry::Tree
    } else {
        FirstTry::LinearPass
    };
    (outline.expect("there is no limit").0, engine)
}

pub(super) fn outline(input: &str, dialect: Dialect<'_>, first_try: FirstTry) -> String {
    parse(input, dialect, first_try).0
}

pub(super) fn engine_of(input: &str) -> FirstTry {
    parse(input, Dialect::Standard, FirstTry::LinearPass).1
}
