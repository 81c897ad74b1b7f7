//! Generated CSS for this layer's property tests.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    ";color:", ";color:", ";background:", "; width : ", ";COLOR:", r";c\olor:", ";top:", ";--a:", "color",
    ":", ";", " ", " ", "\n", "\r\n", "\t", "\u{c}", "\u{b}", "\u{a0}", "\0", "é", ",", "!", "important", "!important",
    "red", "a", "e", "-", "+", ".", "#", "#fff", "#1", "1", "1.50", "-0", "+2", "1e3", "1e99", "0e999", "33.333333%",
    "px", "%", "/", "*", "/*", "*/", "/**/", "\\", "\\\n", r"\31 ", r"\;", r"\3c ", "\"", "'", "'s'", "\"a;b\"", "f(a, 1)",
    "(", ")", ")", "[", "]", "{", "}", "rgb(", "calc(", "var(", "image-set(", "image(", "type(", "url(", "URL( ", r"u\72l(",
    "url(https://a.example/x)", "url('HTTP://b.example')", "url(x.png)", "url(javascript:x)", "'//c.example'",
    "@", "@media ", "<", "</style>", "<!--", "-->", "=", "~=", "|", "&", ">",
];

pub(super) fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Declarations, most of them broken in some way.
pub(super) fn soup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..16)
        .prop_map(|pieces| format!("color:{}", pieces.concat()))
}
