//! Bytes into text, by `encoding_rs`, mail-parser and `chardetng`. It never fails.

use std::borrow::Cow;
use std::str::Utf8Error;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, REPLACEMENT, UTF_8};
use mail_parser::decoders::charsets::map::charset_decoder;

/// The names that neither library knows.
const ALIASES: [(&str, &str); 7] = [
    // These two differ in symbols and some frames, but hardly in Latin letters.
    ("cp437", "cp850"),
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp949", "euc-kr"),
    ("ms949", "euc-kr"),
    ("cp950", "big5"),
    ("unicode-1-1-utf-7", "utf-7"),
];
/// These are what a program says when it has not looked.
const SAYS_NOTHING: [&str; 3] = ["us-ascii", "ascii", "ansi_x3.4-1968"];

/// The detector is slow, so it gets only this much, from about the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 2048;
const SAMPLE_LEAD_BYTES: usize = 16;
const ESCAPE: u8 = 0x1B;
const META_SEARCH_BYTES: usize = 4096;

/// `label` as the libraries know it.
pub(crate) fn known_label(label: &str) -> &str {
    let alias = (ALIASES.iter()).find(|(name, _)| name.eq_ignore_ascii_case(label));
    alias.map_or(label, |(_, known)| known)
}

/// `None` if no library can read `bytes` as what `label` names. A byte order mark wins over it.
pub(crate) fn by_label<'b>(bytes: &'b [u8], label: &str) -> Option<Cow<'b, str>> {
    let label = label.trim().to_ascii_lowercase();
    let label = known_label(&label);
    let reads_only_ascii = || bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii());
    match Encoding::for_label(label.as_bytes()) {
        _ if SAYS_NOTHING.contains(&label) => None,
        // It would give one replacement character for the whole text.
        Some(encoding) if encoding == REPLACEMENT => None,
        Some(encoding) if encoding == UTF_8 && !bytes.is_ascii() && reads_only_ascii() => None,
        Some(encoding) => Some(encoding.decode(bytes).0),
        None => charset_decoder(label.as_bytes()).map(|decode| decode(bytes).into()),
    }
}

/// Whether `label` names a charset with one byte for each character.
pub(crate) fn is_single_byte(label: &str) -> bool {
    Encoding::for_label(known_label(label).as_bytes()).is_some_and(Encoding::is_single_byte)
}

/// For bytes with no usable label.
pub(crate) fn by_guess(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if needs_guess(bytes) {
        let first = bytes.iter().position(|&it| !it.is_ascii() || it == ESCAPE);
        let sample = &bytes[first.unwrap_or(0).saturating_sub(SAMPLE_LEAD_BYTES)..];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        // Told that the text ends within a character, the detector would rule UTF-8 out.
        let is_cut = |error: Utf8Error| {
            error.error_len().is_none() && !sample[..error.valid_up_to()].is_ascii()
        };
        let is_whole = sample.len() <= SAMPLE_BYTES && !str::from_utf8(sample).is_err_and(is_cut);
        detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], is_whole);
        detector.guess(None, Utf8Detection::Allow)
    } else {
        UTF_8
    };
    encoding.decode(bytes).0
}

/// Whether `bytes` may be anything but UTF-8.
pub(crate) fn needs_guess(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err() || bytes.contains(&ESCAPE)
}

/// The label in the `meta` near the start of `html`.
pub(crate) fn meta_label(html: &[u8]) -> Option<String> {
    let start = String::from_utf8_lossy(&html[..html.len().min(META_SEARCH_BYTES)]);
    let start = start.to_ascii_lowercase();
    let mut tags = start.split("<meta").skip(1);
    let (_, rest) = tags.find_map(|rest| rest.split('>').next()?.split_once("charset="))?;
    let mut words = rest.split(['"', '\'', ';', '/', ' ']);
    // Markup that could be read as ASCII is not UTF-16, whatever it says.
    let label = (words.find(|word| !word.is_empty())).filter(|it| !it.starts_with("utf"));
    label.map(str::to_owned)
}
