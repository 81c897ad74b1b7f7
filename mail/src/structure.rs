//! Cuts a message into its parts, in one pass over its lines.
//!
//! mail-parser could do that too, but it has no limits, and takes a boundary in the middle of a line, or
//! at the start of a longer one, for the end of a part.
//!
//! <https://www.rfc-editor.org/rfc/rfc2046#section-5.1.1>

use std::ops::Range;
use std::sync::Arc;

use fumehood_core::MailKind;
use fumehood_core::hashing::HashMap;
use mail_parser::HeaderName;
use mail_parser::parsers::MessageStream;

use crate::fields::{Fields, HeaderMeter};
use crate::limits::{DEPTH_MAX, HEADER_MAX_BYTES, PARTS_MAX};
use crate::part::{Bytes, Disposition, Part, PartHeader, REPORT_TYPES};
use crate::roles::{Place, Placed, Role, choose_alternative, choose_root};
use crate::transfer::Transfer;
use crate::{Headers, MessageError};

const TEXT_TYPE: &str = "text/plain";
const MESSAGE_TYPE: &str = "message/rfc822";
/// Of a preamble such as "This is a multi-part message in MIME format."
const NOTICE_MAX_BYTES: usize = 256;

/// The parts come in the order in which they are written.
pub(crate) fn read(message: Bytes) -> Result<(Headers, Vec<Placed>), MessageError> {
    let meter = HeaderMeter::default();
    let mut reader = Reader {
        meter: &meter,
        parts: Vec::new(),
        begun: 0,
        spare_bytes: message.range.len(),
    };
    let mut lines = Lines::new(message);
    let header = lines.header()?;
    let fields = Fields::new(header.get(), &meter);
    if fields.is_empty() {
        return Err(MessageError::NotAMessage);
    }
    let headers = Headers::read(&fields)?;
    let place = Place {
        mail_kind: headers.mail_kind(),
        ..Place::default()
    };
    reader.body(&mut lines, PartHeader::read(&fields, TEXT_TYPE)?, place)?;
    Ok((headers, reader.parts))
}

struct Reader<'a> {
    meter: &'a HeaderMeter,
    parts: Vec<Placed>,
    /// How many parts of any kind have begun.
    begun: usize,
    /// What may still be decoded of enclosed messages, which could otherwise copy one another at every level.
    spare_bytes: usize,
}

impl Reader<'_> {
    /// Reads up to the next delimiter of a multipart around it.
    fn body(
        &mut self,
        lines: &mut Lines,
        header: PartHeader,
        mut place: Place,
    ) -> Result<(), MessageError> {
        self.begun += 1;
        if place.depth > DEPTH_MAX {
            return Err(MessageError::TooDeep);
        } else if self.begun > PARTS_MAX {
            return Err(MessageError::TooManyParts);
        }
        place.depth += 1;
        place.is_in_attachment |= header.disposition == Disposition::Attachment;
        if header.media_type == "multipart/report" || REPORT_TYPES.contains(&&*header.media_type) {
            // As in a forward, the mail that it cites is its point.
            place.mail_kind = MailKind::Forward;
        }
        if header.media_type.starts_with("multipart/") {
            return self.multipart(lines, header, place);
        }
        let is_enclosed = matches!(&*header.media_type, MESSAGE_TYPE | "message/global")
            && !place.is_in_attachment;
        let (first, start) = (self.parts.len(), lines.rest.range.start);
        let is_in_place = is_enclosed && header.transfer == Transfer::Identity;
        let mut result = is_in_place.then(|| self.enclosed(lines, place));
        // After a refusal it goes on from there, so that no line is read again at every level.
        let mut body = lines.up_to_delimiter();
        body.range.start = start;
        let part = Part::new(header, body);
        let spare_bytes = self.spare_bytes.checked_sub(part.body.range.len());
        if let Some(spare_bytes) = spare_bytes.filter(|_| is_enclosed && !is_in_place) {
            self.spare_bytes = spare_bytes;
            let mut decoded = Lines::new(part.content().into_owned().into());
            result = Some(self.enclosed(&mut decoded, place));
        }
        if result != Some(Ok(())) {
            self.parts.truncate(first);
            self.parts.push(Placed {
                error: result.and_then(Result::err),
                ..Placed::new(part, place)
            });
        }
        Ok(())
    }

    fn enclosed(&mut self, lines: &mut Lines, place: Place) -> Result<(), MessageError> {
        lines.skip_mailbox_line();
        let header = lines.header()?;
        let fields = Fields::new(header.get(), self.meter);
        let headers = Headers::read(&fields)?;
        let place = Place {
            message: self.begun,
            related: None,
            mail_kind: headers.mail_kind(),
            ..place
        };
        let heading = Part::heading(headers.heading());
        self.parts.push(Placed::new(heading, place));
        self.body(lines, PartHeader::read(&fields, TEXT_TYPE)?, place)
    }

    fn multipart(
        &mut self,
        lines: &mut Lines,
        mut header: PartHeader,
        mut place: Place,
    ) -> Result<(), MessageError> {
        let default_type = match &*header.media_type {
            "multipart/digest" => MESSAGE_TYPE,
            _ => TEXT_TYPE,
        };
        if header.media_type == "multipart/related" {
            place.related = Some(self.begun);
        }
        let boundary = header.parameter("boundary").unwrap_or_default();
        let (boundary, own) = (boundary.trim_end().as_bytes(), place.depth);
        let outer = lines.boundaries.insert(boundary.to_vec(), own);
        let (first, preamble) = (self.parts.len(), lines.up_to_delimiter());
        let mut read_children = || {
            let mut children = Vec::new();
            while lines.take(Delimiter::Next(own)) {
                let fields = lines.header()?;
                let child = PartHeader::read(&Fields::new(fields.get(), self.meter), default_type)?;
                let (first, id) = (self.parts.len(), child.id.clone());
                self.body(lines, child, place)?;
                children.push((first..self.parts.len(), id));
            }
            lines.take(Delimiter::Last(own));
            Ok(children)
        };
        // The reading may go on after an error, so the boundary is given up first.
        let children: Result<_, MessageError> = read_children();
        match outer {
            Some(outer) => lines.boundaries.insert(boundary.to_vec(), outer),
            None => lines.boundaries.remove(boundary),
        };
        let (children, epilogue) = (children?, lines.up_to_delimiter());

        match &*header.media_type {
            "multipart/alternative" => {
                let children = children.iter().map(|(child, _)| child.clone());
                choose_alternative(&mut self.parts, children.collect());
            }
            "multipart/related" => {
                choose_root(&mut self.parts, &children, header.parameter("start"));
            }
            _ => {}
        }
        let shows_text = |Placed { part, role, .. }: &Placed| {
            *role == Role::Shown && part.kind.is_text() && !part.body.range.is_empty()
        };
        if self.parts[first..].iter().any(shows_text) {
            return Ok(());
        }
        // A script has written its text outside the parts, or the boundary is missing or wrong.
        TEXT_TYPE.clone_into(&mut header.media_type);
        for (number, text) in [(self.parts.len(), epilogue), (first, preamble)] {
            let words = text.get().trim_ascii();
            let is_notice = words.len() <= NOTICE_MAX_BYTES
                && words.starts_with(b"This ")
                && memchr::memmem::find(words, b"MIME").is_some();
            if !words.is_empty() && (children.is_empty() || !is_notice) {
                let part = Part::new(header.clone(), text);
                self.parts.insert(number, Placed::new(part, place));
            }
        }
        Ok(())
    }
}

/// With the depth of its multipart.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Delimiter {
    Next(usize),
    Last(usize),
}

/// The lines that have yet to be read.
struct Lines {
    rest: Bytes,
    /// The boundary and depth of each open multipart. A delimiter of any of them ends a part, so one
    /// that is never closed swallows nothing.
    boundaries: HashMap<Vec<u8>, usize>,
}

impl Lines {
    fn new(rest: Bytes) -> Self {
        let boundaries = HashMap::default();
        let mut lines = Self { rest, boundaries };
        lines.skip_mailbox_line();
        lines
    }

    /// The one that starts `offset` bytes on, with its end.
    fn line(&self, offset: usize) -> &[u8] {
        let rest = &self.rest.get()[offset..];
        &rest[..memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)]
    }

    /// Gives `kept` of the next bytes, and goes on after `read` of them.
    fn advance(&mut self, kept: usize, read: usize) -> Bytes {
        let Range { start, .. } = self.rest.range;
        self.rest.range.start += read;
        Bytes {
            source: Arc::clone(&self.rest.source),
            range: start..start + kept,
        }
    }

    fn delimiter(&self, line: &[u8]) -> Option<Delimiter> {
        let name = line.strip_prefix(b"--")?.trim_ascii_end();
        let depth = |name: &[u8]| {
            self.boundaries
                .get(name)
                .copied()
                .filter(|_| !name.is_empty())
        };
        let last = || depth(name.strip_suffix(b"--")?).map(Delimiter::Last);
        depth(name).map(Delimiter::Next).or_else(last)
    }

    /// Reads the next line if it is `expected`.
    fn take(&mut self, expected: Delimiter) -> bool {
        let is_next = self.delimiter(self.line(0)) == Some(expected);
        if is_next {
            self.advance(0, self.line(0).len());
        }
        is_next
    }

    /// The line break before a delimiter belongs to that.
    fn up_to_delimiter(&mut self) -> Bytes {
        let rest = self.rest.get();
        let dashes = memchr::memmem::find_iter(rest, b"\n--").map(|end| end + 1);
        let mut starts = [0].into_iter().chain(dashes);
        let Some(end) = starts.find(|&start| self.delimiter(self.line(start)).is_some()) else {
            return self.advance(rest.len(), rest.len());
        };
        let body = rest[..end].strip_suffix(b"\n").unwrap_or_default();
        self.advance(body.strip_suffix(b"\r").unwrap_or(body).len(), end)
    }

    /// The `From desk@example.org Mon Mar 2 …` with which a mailbox file starts a message.
    fn skip_mailbox_line(&mut self) {
        let line = self.line(0);
        if line
            .strip_prefix(b">")
            .unwrap_or(line)
            .starts_with(b"From ")
            && !is_field(line)
        {
            self.advance(0, line.len());
        }
    }

    /// Text such as `Note: call me` has the form of a field. So where the blank line is missing, or no
    /// field has a known name, what follows the last known field is the body.
    fn header(&mut self) -> Result<Bytes, MessageError> {
        let (mut known_end, mut end, mut read) = (0, 0, 0);
        loop {
            let line = self.line(read);
            let follows_field = end == read;
            if matches!(line, b"\n" | b"\r\n") && follows_field && (known_end > 0 || read == 0) {
                return Ok(self.advance(end, read + line.len()));
            }
            let goes_on = follows_field && end > 0 && matches!(line, [b' ' | b'\t', ..]);
            let is_field = is_field(line);
            read += line.len();
            if self.delimiter(line).is_some() {
                break;
            } else if (goes_on && known_end == end) || (is_field && has_known_name(line)) {
                (known_end, end) = (read, read);
            } else if goes_on || (is_field && follows_field) {
                end = read;
            } else if end == 0 || line.trim_ascii().is_empty() || line.starts_with(b"--") {
                break;
            }
            if end > HEADER_MAX_BYTES {
                return Err(MessageError::HeaderTooLong);
            } else if read > HEADER_MAX_BYTES {
                break;
            }
        }
        Ok(self.advance(known_end, known_end))
    }
}

/// <https://www.rfc-editor.org/rfc/rfc5322#section-3.6.8>
fn is_field(line: &[u8]) -> bool {
    let is_in_name = |byte: &&u8| byte.is_ascii_graphic() && **byte != b':';
    let (name, rest) = line.split_at(line.iter().take_while(is_in_name).count());
    let value = rest.trim_ascii_start().strip_prefix(b":");
    // A body may start with a tag or a URL.
    !matches!(name, [] | [b'<', ..]) && value.is_some_and(|value| !value.starts_with(b"//"))
}

fn has_known_name(field: &[u8]) -> bool {
    let starts_with = |start: &[u8]| {
        (field.get(..start.len())).is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    let name = || MessageStream::new(field).parse_header_name();
    starts_with(b"x-") || starts_with(b"content-") || !matches!(name(), Some(HeaderName::Other(_)))
}
