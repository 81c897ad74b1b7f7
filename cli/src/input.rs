//! From a file or standard input to text.
//!
//! `encoding_rs` does the decoding and reads the byte order mark, which wins over `--encoding` as
//! it does in a browser. Bytes that it cannot decode are an error, never a replacement character.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::declaration::{self, DeclarationError};

const BUFFER_BYTES: usize = 64 * 1024;

/// A byte that occurs in no UTF-8 text. It stands for undecodable input in a [`Decoded`] stream,
/// so that one bad line can be told from its good neighbours.
const UNDECODABLE: u8 = 0xFF;

/// A file argument. `-` is standard input.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Source {
    Stdin,
    File(PathBuf),
}

impl Source {
    pub(crate) fn open(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
        })
    }

    /// Whether the name says that this file holds one JSON object a line.
    pub(crate) fn is_named_jsonl(&self) -> bool {
        self.has_extension("jsonl") || self.has_extension("ndjson")
    }

    /// Whether the name says that this file holds a MIME message.
    pub(crate) fn is_named_eml(&self) -> bool {
        self.has_extension("eml")
    }

    fn has_extension(&self, extension: &str) -> bool {
        let Self::File(path) = self else { return false };
        path.extension()
            .is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    /// The size, if this is a regular file.
    pub(crate) fn size_bytes(&self) -> Option<u64> {
        let Self::File(path) = self else { return None };
        let metadata = path.metadata().ok()?;
        metadata.is_file().then_some(metadata.len())
    }
}

impl From<OsString> for Source {
    fn from(argument: OsString) -> Self {
        if argument == "-" {
            Self::Stdin
        } else {
            Self::File(argument.into())
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// The `--encoding` option.
#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct EncodingArg {
    /// Encoding of input that has no byte order mark, such as windows-1252 or shift-jis
    /// [default: what a page declares, or else utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding_named)]
    encoding: Option<&'static Encoding>,
}

impl EncodingArg {
    /// For input that is not HTML.
    pub(crate) fn encoding(self) -> &'static Encoding {
        self.encoding.unwrap_or(UTF_8)
    }

    /// `None` if the option was not given.
    pub(crate) fn label(self) -> Option<&'static str> {
        self.encoding.map(Encoding::name)
    }

    fn encoding_of(self, page: &[u8]) -> Result<&'static Encoding, DeclarationError> {
        self.encoding
            .map_or_else(|| declaration::encoding_of(page), Ok)
    }
}

fn encoding_named(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("not an encoding that browsers read, such as utf-8, utf-16le or windows-1252")
}

/// Why input gave no text. The message does not name the [`Source`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum InputError {
    #[error("cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("line {line}: not valid {encoding}; --encoding names another encoding")]
    Undecodable { line: usize, encoding: &'static str },
    #[error(transparent)]
    Declaration(#[from] DeclarationError),
    #[error("every other character is NUL; for UTF-16, pass --encoding utf-16le or utf-16be")]
    NotText,
    #[error("too large: longer than the limit of {limit_bytes} bytes")]
    TooLarge { limit_bytes: usize },
    #[error("line {line}: longer than the limit of {} MiB", limit_bytes >> 20)]
    LineTooLong { line: usize, limit_bytes: usize },
}

/// All of `source` as text. Reading stops as soon as the text is over `limit_bytes` of UTF-8.
pub(crate) fn read_text(
    source: &Source,
    encoding: &'static Encoding,
    limit_bytes: usize,
) -> Result<String, InputError> {
    decode(source.open()?, encoding, limit_bytes)
}

/// Like [`read_text`], for HTML, which may declare its encoding.
pub(crate) fn read_page(
    source: &Source,
    option: EncodingArg,
    limit_bytes: usize,
) -> Result<String, InputError> {
    let mut input = source.open()?;
    let page = read_past(limit_bytes, &mut input)?;
    let encoding = option.encoding_of(&page)?;
    // UTF-16 that is over the limit may be within it as UTF-8. A terminal is not asked twice for its end.
    let rest = input.take(if page.len() > limit_bytes {
        u64::MAX
    } else {
        0
    });
    decode(page.chain(rest), encoding, limit_bytes)
}

/// All of `input`, or one byte more than the limit.
pub(crate) fn read_past(limit_bytes: usize, input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input
        .take((limit_bytes as u64).saturating_add(1))
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(
    input: impl Read,
    encoding: &'static Encoding,
    limit_bytes: usize,
) -> Result<String, InputError> {
    let mut decoded = Decoded::new(input, encoding);
    let bytes = read_past(limit_bytes, &mut decoded)?;
    if bytes.len() > limit_bytes {
        return Err(InputError::TooLarge { limit_bytes });
    }
    // ASCII in UTF-16 is also valid UTF-8, and would come out as escaped text with no complaint.
    if matches!(
        bytes[..],
        [0, 1..=255, 0, 1..=255, ..] | [1..=255, 0, 1..=255, 0, ..]
    ) {
        return Err(InputError::NotText);
    }
    decoded.text(bytes, 1)
}

/// A stream as UTF-8, without its byte order mark. Pass what it yields to [`Decoded::text`].
pub(crate) struct Decoded<R> {
    input: BufReader<R>,
    decoder: Decoder,
    output: Box<[u8]>,
    unread: Range<usize>,
    ended: bool,
}

impl<R: Read> Decoded<R> {
    pub(crate) fn new(input: R, encoding: &'static Encoding) -> Self {
        Self {
            input: BufReader::with_capacity(BUFFER_BYTES, input),
            decoder: encoding.new_decoder(),
            output: vec![0; BUFFER_BYTES + 1].into(),
            unread: 0..0,
            ended: false,
        }
    }

    /// `bytes` of this stream, which start on `first_line`, if they all could be decoded.
    pub(crate) fn text(&self, bytes: Vec<u8>, first_line: usize) -> Result<String, InputError> {
        String::from_utf8(bytes).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            InputError::Undecodable {
                line: first_line + before.split(|&byte| byte == b'\n').count() - 1,
                encoding: self.decoder.encoding().name(),
            }
        })
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.unread.is_empty() && !self.ended {
            let input = self.input.fill_buf()?;
            let last = input.is_empty();
            let output = &mut self.output[..BUFFER_BYTES];
            let (result, read, written) = self
                .decoder
                .decode_to_utf8_without_replacement(input, output, last);
            self.input.consume(read);
            self.unread = 0..written;
            match result {
                DecoderResult::InputEmpty => self.ended = last,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(..) => {
                    self.output[written] = UNDECODABLE;
                    self.unread.end += 1;
                }
            }
        }
        Ok(&self.output[self.unread.clone()])
    }

    fn consume(&mut self, bytes: usize) {
        self.unread.start += bytes;
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let read = self.fill_buf()?.read(into)?;
        self.consume(read);
        Ok(read)
    }
}
