//! Whatever a mail's markup and CSS are, the output is one box whose styles stay inside it.

#![no_main]

#[path = "../../tests/mail/soundness.rs"]
mod soundness;

use fumehood_core::{TextFormat, plain_text_to_html};
use fumehood_fixtures::generated::{Choices, mail, misnesting};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let choices = &mut Choices::new(input);
    let kind = choices.below(7);
    let text = String::from_utf8_lossy(choices.rest());
    soundness::assert_sound(&match kind {
        0 => format!("<style>{text}</style><p class=a>x"),
        1 => format!("<style>p{{background:{text}</style>"),
        2 => format!("<p style=\"{text}\">"),
        3 => plain_text_to_html(&text, TextFormat::Flowed),
        4 => text.into_owned(),
        5 => misnesting(choices),
        _ => mail(choices),
    });
});
