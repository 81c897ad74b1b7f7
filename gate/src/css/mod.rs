//! CSS, in one spelling: no comments, no escapes in values outside strings, every URL as `url("…")`,
//! and no `<`. So a browser finds the same tokens as the short readers here.

mod census;
mod declaration;
mod load;
mod number;
mod selector;
mod value;
mod vocabulary;

pub(crate) use census::{Census, counter};
pub(crate) use declaration::{check_declaration, declarations};
pub(crate) use load::Load;
pub use number::enlarges;
pub(crate) use number::pixels;
pub use selector::MATCHES_ATTRIBUTE;
pub(crate) use selector::{Reach, check_group, check_selector};
pub use value::{FONT_SIZE_CAP, NO_REFERRER};
pub(crate) use vocabulary::is_listed;
pub use vocabulary::{VARIABLE_PREFIX, is_pseudo, takes_images};

/// Whether `byte` is part of a name with no escape.
fn is_in_name(byte: u8) -> bool {
    // Tests for each range would be mispredicted in a mail's prefix, whose digits and letters are random.
    const IS_IN_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
            byte += 1;
        }
        table
    };
    IS_IN_NAME[usize::from(byte)]
}

/// Takes from `text` its start whose bytes all `belong`.
fn take_while<'t>(text: &mut &'t str, belongs: impl Fn(u8) -> bool) -> &'t str {
    let start;
    (start, *text) = text.split_at(text.bytes().take_while(|&byte| belongs(byte)).count());
    start
}

/// What is between the quotes of the string that starts `text`, and what follows it.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let (inside, mut is_escaped) = (text.strip_prefix('"')?, false);
    for (at, byte) in inside.bytes().enumerate() {
        match byte {
            // A line break would end the string, and a `<` could end the `style` element.
            b'\n' | b'\r' | b'\x0C' | b'<' => break,
            b'"' if !is_escaped => return Some((&inside[..at], &inside[at + 1..])),
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    None
}
