//! The encoding that a page declares for itself. Nothing is guessed from its text.
//!
//! This is the HTML standard's [encoding sniffing], with html5ever's tokenizer to find the tags.
//!
//! [encoding sniffing]: https://html.spec.whatwg.org/multipage/parsing.html#determining-the-character-encoding

use std::cell::Cell;

use encoding_rs::{Encoding, REPLACEMENT, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, StartTag, Tag, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

const PRESCAN_BYTES: usize = 1024;
/// A browser also obeys a later `meta`, when its parser meets one. The tokenizer's time is quadratic in
/// the attributes of a tag, so it does not get the whole page.
const PARSE_BYTES: usize = 32 << 10;

/// Why a page cannot be read as it asks. The message does not name the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum DeclarationError {
    #[error(
        "declares {0}, but is also valid UTF-8, and the two read differently; \
         pass --encoding utf-8 if it was converted, or else --encoding {0}"
    )]
    AlsoUtf8(&'static str),
    #[error(
        "declares an encoding that browsers do not read; convert it to UTF-8 and pass --encoding utf-8"
    )]
    Refused,
    #[error("is not UTF-8, and declares an unknown encoding; name the right one with --encoding")]
    Unknown,
}

/// The encoding that the byte order mark of `page` names, or else its markup, or else UTF-8.
pub(crate) fn encoding_of(page: &[u8]) -> Result<&'static Encoding, DeclarationError> {
    match (Encoding::for_bom(page), page) {
        (Some((encoding, _)), _) => return Ok(encoding),
        (_, [b'<', 0, b'?', 0, b'x', 0, ..]) => return Ok(UTF_16LE),
        (_, [0, b'<', 0, b'?', 0, b'x', ..]) => return Ok(UTF_16BE),
        _ => {}
    }
    let start = |bytes: usize| String::from_utf8_lossy(&page[..page.len().min(bytes)]);
    let saw_label = Cell::new(false);
    let named = |label: &str| {
        saw_label.set(true);
        Encoding::for_label(label.as_bytes())
    };
    let declared = first_meta(&start(PRESCAN_BYTES), false, &named)
        .or_else(|| first_meta(&start(PARSE_BYTES), true, &named))
        .or_else(|| named(xml_label(&start(PRESCAN_BYTES))?));

    // A character that is cut short at the end is the decoder's to report.
    let is_utf8 = || {
        str::from_utf8(page)
            .err()
            .and_then(|e| e.error_len())
            .is_none()
    };
    let encoding = match declared {
        None if saw_label.get() && !is_utf8() => return Err(DeclarationError::Unknown),
        Some(encoding) if encoding == REPLACEMENT => return Err(DeclarationError::Refused),
        Some(encoding) if encoding == X_USER_DEFINED => WINDOWS_1252,
        // Markup that could be read as ASCII is not UTF-16, whatever it says.
        Some(encoding) => encoding.output_encoding(),
        None => UTF_8,
    };
    // Converting a page leaves its old declaration in it, and to obey that would garble the text.
    if encoding != UTF_8 && !page.is_ascii() && str::from_utf8(page).is_ok() {
        return Err(DeclarationError::AlsoUtf8(encoding.name()));
    }
    Ok(encoding)
}

type Named<'a> = &'a dyn Fn(&str) -> Option<&'static Encoding>;

/// The first encoding that a `meta` names. The prescan knows no raw text, such as a script's, and the
/// parser does.
fn first_meta(markup: &str, knows_raw_text: bool, named: Named<'_>) -> Option<&'static Encoding> {
    let search = MetaSearch {
        knows_raw_text,
        named,
        found: Cell::new(None),
    };
    let tokenizer = Tokenizer::new(search, TokenizerOpts::default());
    let input = BufferQueue::default();
    input.push_back(markup.into());
    _ = tokenizer.feed(&input);
    tokenizer.sink.found.get()
}

struct MetaSearch<'a> {
    knows_raw_text: bool,
    named: Named<'a>,
    found: Cell<Option<&'static Encoding>>,
}

impl TokenSink for MetaSearch<'_> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let Token::TagToken(tag @ Tag { kind: StartTag, .. }) = token else {
            return TokenSinkResult::Continue;
        };
        if let Some(encoding) = meta_label(&tag).and_then(self.named) {
            self.found.set(Some(encoding));
            // This makes the tokenizer return.
            return TokenSinkResult::Script(());
        }
        match &*tag.name {
            _ if !self.knows_raw_text => TokenSinkResult::Continue,
            "script" => TokenSinkResult::RawData(RawKind::ScriptData),
            "iframe" | "noembed" | "noframes" | "style" | "textarea" | "title" | "xmp" => {
                TokenSinkResult::RawData(RawKind::Rawtext)
            }
            "plaintext" => TokenSinkResult::Plaintext,
            _ => TokenSinkResult::Continue,
        }
    }
}

fn meta_label(tag: &Tag) -> Option<&str> {
    if &*tag.name != "meta" {
        return None;
    }
    let value = |name: &str| {
        let attribute = tag.attrs.iter().find(|own| &*own.name.local == name)?;
        Some(&*attribute.value)
    };
    value("charset").or_else(|| {
        value("http-equiv").filter(|header| header.eq_ignore_ascii_case("content-type"))?;
        let content = value("content")?;
        let lower_case = content.to_ascii_lowercase();
        let mut ends = lower_case
            .match_indices("charset")
            .map(|(at, name)| at + name.len());
        let label = ends.find_map(|end| after_equals(&content[end..]))?;
        if label.starts_with(QUOTES) {
            return quoted(label);
        }
        label
            .split(|c: char| c.is_ascii_whitespace() || c == ';')
            .next()
    })
}

/// The label in `<?xml version="1.0" encoding="…"?>`.
fn xml_label(markup: &str) -> Option<&str> {
    let (declaration, _) = markup.strip_prefix("<?xml")?.split_once('>')?;
    quoted(after_equals(declaration.split_once("encoding")?.1)?)
}

const QUOTES: [char; 2] = ['"', '\''];

fn after_equals(text: &str) -> Option<&str> {
    Some(
        text.trim_ascii_start()
            .strip_prefix('=')?
            .trim_ascii_start(),
    )
}

fn quoted(text: &str) -> Option<&str> {
    let inside = |quote| Some(text.strip_prefix(quote)?.split_once(quote)?.0);
    QUOTES.into_iter().find_map(inside)
}
