//! The fields of one header. mail-parser decodes them, one at a time and only those that are needed.
//!
//! Its time is quadratic on some values, and it cannot be interrupted. So each value is paid for first.

use std::cell::Cell;

use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, HeaderName};

use crate::limits::HEADER_STEPS_MAX;
use crate::{MessageError, charset, words};

/// The costliest value that takes linear time is a list of the shortest addresses (`many-addresses`).
const STEPS_PER_BYTE: usize = 40;
/// For a value that is not UTF-8 (`guessed-names`).
const STEPS_PER_GUESSED_BYTE: usize = 200;
/// For each byte that the search for the end of an encoded word passes (`open-words`).
const STEPS_PER_SEARCHED_BYTE: usize = 2;

/// The fields that are read. A message has at least one of them.
const NAMES: [HeaderName<'_>; 16] = [
    HeaderName::Bcc,
    HeaderName::Cc,
    HeaderName::ContentDisposition,
    HeaderName::ContentId,
    HeaderName::ContentLocation,
    HeaderName::ContentTransferEncoding,
    HeaderName::ContentType,
    HeaderName::Date,
    HeaderName::From,
    HeaderName::InReplyTo,
    HeaderName::MessageId,
    HeaderName::MimeVersion,
    HeaderName::References,
    HeaderName::ReplyTo,
    HeaderName::Subject,
    HeaderName::To,
];

/// The steps that the headers of one message have taken.
#[derive(Default)]
pub(crate) struct HeaderMeter(Cell<usize>);

impl HeaderMeter {
    fn pay(&self, count: usize, steps_each: usize) -> Result<(), MessageError> {
        let steps = (self.0.get()).saturating_add(count.saturating_mul(steps_each));
        if steps > HEADER_STEPS_MAX {
            // They are not taken, and so are left for the parts after an enclosed message.
            return Err(MessageError::HeadersTooCostly);
        }
        self.0.set(steps);
        Ok(())
    }

    /// From each `=?`, the library searches for the word's end. It gets no further than the second `?=`
    /// after that, since only the first can be the start of the word's text.
    fn pay_for_words(&self, value: &str) -> Result<(), MessageError> {
        let mut earlier_starts = 0;
        for stretch in value.split_inclusive("?=") {
            let starts = stretch.matches("=?").count();
            self.pay(
                earlier_starts + starts,
                stretch.len() * STEPS_PER_SEARCHED_BYTE,
            )?;
            earlier_starts = starts;
        }
        Ok(())
    }
}

/// A value that has been paid for.
pub(crate) struct FieldValue(String);

impl FieldValue {
    pub(crate) fn stream(&self) -> MessageStream<'_> {
        MessageStream::new(self.0.as_bytes())
    }
}

pub(crate) struct Fields<'a> {
    /// The first value for each of [`NAMES`].
    values: [Option<&'a [u8]>; NAMES.len()],
    meter: &'a HeaderMeter,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(header: &'a [u8], meter: &'a HeaderMeter) -> Self {
        let (mut values, mut stream) = ([None; NAMES.len()], MessageStream::new(header));
        while !stream.is_eof() {
            let Some(name) = stream.parse_header_name() else {
                continue;
            };
            let start = stream.offset();
            stream.parse_and_ignore();
            if !matches!(name, HeaderName::Other(_))
                && let Some(index) = NAMES.iter().position(|known| *known == name)
            {
                values[index].get_or_insert(&header[start..stream.offset()]);
            }
        }
        Self { values, meter }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values.iter().all(Option::is_none)
    }

    /// The value as the library takes it: in UTF-8, and with a line end.
    fn value(&self, name: &HeaderName<'_>) -> Result<Option<String>, MessageError> {
        let index = NAMES.iter().position(|known| known == name);
        let Some(bytes) = self.values[index.expect("only listed fields are asked for")] else {
            return Ok(None);
        };
        self.meter.pay(bytes.len(), STEPS_PER_BYTE)?;
        if charset::needs_guess(bytes) {
            self.meter.pay(bytes.len(), STEPS_PER_GUESSED_BYTE)?;
        }
        let value = words::readable(&charset::by_guess(bytes)) + "\n";
        self.meter.pay_for_words(&value)?;
        Ok(Some(value))
    }

    /// One that is missing is empty.
    pub(crate) fn get(&self, name: &HeaderName<'_>) -> Result<FieldValue, MessageError> {
        Ok(FieldValue(self.value(name)?.unwrap_or_default()))
    }

    pub(crate) fn text(&self, name: &HeaderName<'_>) -> Result<Option<String>, MessageError> {
        let value = self.get(name)?;
        let text = value.stream().parse_unstructured().into_text();
        Ok(text.map(Into::into))
    }

    /// For a field such as `Content-Type`, which is a word and parameters.
    pub(crate) fn with_parameters(
        &self,
        name: &HeaderName<'_>,
    ) -> Result<Option<ContentType<'static>>, MessageError> {
        let Some(value) = self.value(name)? else {
            return Ok(None);
        };
        // For each piece or language of a parameter, the library goes through all the others.
        (self.meter).pay(value.matches(['*', '\'']).count(), value.len())?;
        let parsed = MessageStream::new(value.as_bytes()).parse_content_type();
        Ok(parsed.into_owned().into_content_type())
    }
}
