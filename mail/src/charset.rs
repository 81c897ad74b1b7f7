//! Bytes into text, by `encoding_rs`, mail-parser and `chardetng`. It never fails.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, REPLACEMENT};
use mail_parser::decoders::charsets::map::charset_decoder;

/// The names of Windows' code pages that neither library knows.
pub(crate) const ALIASES: [(&str, &str); 5] = [
    ("cp874", "windows-874"),
    ("cp932", "shift_jis"),
    ("cp949", "euc-kr"),
    ("ms949", "euc-kr"),
    ("cp950", "big5"),
];
/// These are what a program says when it has not looked.
const SAYS_NOTHING: [&str; 3] = ["us-ascii", "ascii", "ansi_x3.4-1968"];

/// The detector is slow, so it gets only this much, from about the first byte that is not ASCII.
const SAMPLE_BYTES: usize = 2048;
const SAMPLE_LEAD_BYTES: usize = 16;
const ESCAPE: u8 = 0x1B;
const META_SEARCH_BYTES: usize = 4096;

/// `None` if no library can read what `label` names. A byte order mark wins over it.
pub(crate) fn by_label<'b>(bytes: &'b [u8], label: &str) -> Option<Cow<'b, str>> {
    let label = label.trim().to_ascii_lowercase();
    let alias = ALIASES.iter().find(|(name, _)| *name == label);
    let label = alias.map_or(&*label, |(_, known)| known);
    match Encoding::for_label(label.as_bytes()) {
        _ if SAYS_NOTHING.contains(&label) => None,
        // It would give one replacement character for the whole text.
        Some(encoding) if encoding == REPLACEMENT => None,
        Some(encoding) => Some(encoding.decode(bytes).0),
        None => charset_decoder(label.as_bytes()).map(|decode| decode(bytes).into()),
    }
}

/// For bytes with no usable label.
pub(crate) fn by_guess(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if needs_guess(bytes) {
        let first = bytes.iter().position(|&it| !it.is_ascii() || it == ESCAPE);
        let sample = &bytes[first.unwrap_or(0).saturating_sub(SAMPLE_LEAD_BYTES)..];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
        let is_whole = sample.len() <= SAMPLE_BYTES;
        detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], is_whole);
        detector.guess(None, Utf8Detection::Allow)
    } else {
        encoding_rs::UTF_8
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
