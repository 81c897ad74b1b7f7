//! What the header of a message says, as text.

use std::fmt::{self, Write};

use fumehood_core::MailKind;
use mail_parser::parsers::MessageStream;
use mail_parser::{DateTime, HeaderName};

use crate::MessageError;
use crate::fields::Fields;

/// What mail programs put before the subject of a forward or a bounce, in lower case. `VS` is a reply in
/// Finnish, but taking one for a forward hides nothing.
#[rustfmt::skip]
const FORWARD_PREFIXES: &[&str] = &[
    "fw", "fwd", "wg", "tr", "rv", "enc", "i", "doorst", "vb", "vl", "vs", "fs", "pd", "ilt", "i\u{307}lt",
    "továbbítás", "πρθ", "пересл", "пересылка", "转发", "轉寄", "転送", "전달", "הועבר", "إعادة توجيه",
    "undeliverable",
];
/// The same for a reply.
#[rustfmt::skip]
const REPLY_PREFIXES: &[&str] = &[
    "re", "aw", "sv", "antw", "antwort", "odp", "r", "rif", "res", "ref", "réf", "ynt", "vá", "bls", "atb",
    "απ", "σχετ", "отв", "ответ", "відп", "回复", "回覆", "答复", "答覆", "返信", "회신", "답장", "השב", "תשובה", "رد",
];
/// Lists and gateways put their tags first, as in `[Ticket: 12] EXTERNAL: FW:`.
const PREFIXES_MAX: usize = 8;

/// The subject, addresses and date of a message. All of it is the sender's plain text, on one line, so
/// a page has to escape it. With the feature `serde`, it serializes under the names of its methods.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Headers {
    subject: String,
    from: Vec<Address>,
    reply_to: Vec<Address>,
    to: Vec<Address>,
    cc: Vec<Address>,
    bcc: Vec<Address>,
    #[cfg_attr(feature = "serde", serde(serialize_with = "serialize_date"))]
    date: Option<DateTime>,
    message_id: Option<String>,
    references: Vec<String>,
}

/// A sender or a recipient. It prints as `Name <address>`, or as whichever of the two it has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Address {
    name: Option<String>,
    address: Option<String>,
}

#[cfg(feature = "serde")]
#[expect(clippy::ref_option, reason = "serde passes the field")]
fn serialize_date<S: serde::Serializer>(date: &Option<DateTime>, to: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&date.as_ref().map(DateTime::to_rfc3339), to)
}

impl Headers {
    pub(crate) fn read(fields: &Fields<'_>) -> Result<Self, MessageError> {
        let addresses = |name| {
            let value = fields.get(&name)?;
            let list = value.stream().parse_address();
            let list = list.into_address().map(mail_parser::Address::into_list);
            let addresses = list.into_iter().flatten().map(|own| Address {
                name: own.name().map(one_line).filter(|name| !name.is_empty()),
                address: own.address().map(one_line),
            });
            Ok::<Vec<_>, MessageError>(addresses.collect())
        };
        let ids = |name| {
            let value = fields.get(&name)?;
            let ids = value.stream().parse_id();
            let ids = ids.into_text_list().into_iter().flatten();
            Ok::<Vec<_>, MessageError>(ids.map(|id| one_line(&id)).collect())
        };
        let mut references = ids(HeaderName::References)?;
        if references.is_empty() {
            references = ids(HeaderName::InReplyTo)?;
        }
        Ok(Self {
            subject: one_line(&fields.text(&HeaderName::Subject)?.unwrap_or_default()),
            from: addresses(HeaderName::From)?,
            reply_to: addresses(HeaderName::ReplyTo)?,
            to: addresses(HeaderName::To)?,
            cc: addresses(HeaderName::Cc)?,
            bcc: addresses(HeaderName::Bcc)?,
            date: fields.text(&HeaderName::Date)?.and_then(date),
            message_id: ids(HeaderName::MessageId)?.into_iter().next(),
            references,
        })
    }

    /// It is empty if there is none.
    #[must_use]
    pub fn subject(&self) -> &str {
        &self.subject
    }

    /// Who the message says it is from. Nothing checks that.
    #[must_use]
    pub fn from(&self) -> &[Address] {
        &self.from
    }

    /// Where the sender wants answers, if not at [`from`](Self::from).
    #[must_use]
    pub fn reply_to(&self) -> &[Address] {
        &self.reply_to
    }

    /// The recipients, with the members of groups among them.
    #[must_use]
    pub fn to(&self) -> &[Address] {
        &self.to
    }

    /// Those who got a copy.
    #[must_use]
    pub fn cc(&self) -> &[Address] {
        &self.cc
    }

    /// Those who got a blind copy, which only the sender's own copy names.
    #[must_use]
    pub fn bcc(&self) -> &[Address] {
        &self.bcc
    }

    /// The date in the sender's time zone, as `2026-03-02T09:14:00+01:00`. With no zone it is taken as UTC.
    #[must_use]
    pub fn date(&self) -> Option<String> {
        self.date.as_ref().map(DateTime::to_rfc3339)
    }

    /// The same in seconds since 1970, to sort by.
    #[must_use]
    pub fn timestamp(&self) -> Option<i64> {
        self.date.as_ref().map(DateTime::to_timestamp)
    }

    /// Without its angle brackets.
    #[must_use]
    pub fn message_id(&self) -> Option<&str> {
        self.message_id.as_deref()
    }

    /// The ids of the messages that this one answers, the first of its thread first.
    #[must_use]
    pub fn references(&self) -> &[String] {
        &self.references
    }

    /// Outlook writes a forward just as it writes a reply, so only the header tells. The first prefix counts.
    pub(crate) fn mail_kind(&self) -> MailKind {
        let (subject, colons) = (self.subject.to_lowercase(), [':', '：']);
        let mut tags = subject.split_inclusive(colons).take(PREFIXES_MAX);
        let stated = tags.find_map(|tag| {
            // A count may follow, as in `Fwd[2]:`.
            let tag = (tag.strip_suffix(colons)?).trim_end_matches(|it: char| !it.is_alphabetic());
            let ends_in = |words: &[&str]| {
                let mut rests = words.iter().filter_map(|word| tag.strip_suffix(word));
                rests.any(|rest| !rest.ends_with(char::is_alphanumeric))
            };
            let forward = ends_in(FORWARD_PREFIXES).then_some(MailKind::Forward);
            forward.or_else(|| ends_in(REPLY_PREFIXES).then_some(MailKind::Reply))
        });
        let sender = self.from.first().and_then(Address::address);
        let user = sender.and_then(|own| own.split('@').next());
        let is_bounce = user.is_some_and(|own| own.eq_ignore_ascii_case("mailer-daemon"));
        match stated {
            _ if is_bounce || subject.ends_with("(fwd)") => MailKind::Forward,
            Some(kind) => kind,
            None if self.references.is_empty() && !subject.is_empty() => MailKind::New,
            None => MailKind::Reply,
        }
    }

    /// The lines that stand above an enclosed message.
    pub(crate) fn heading(&self) -> String {
        let list = |addresses: &[Address]| {
            let each: Vec<_> = addresses.iter().map(Address::to_string).collect();
            each.join(", ")
        };
        let date = self.date.as_ref().map(DateTime::to_rfc822);
        let mut heading = String::new();
        for (name, value) in [
            ("From", list(&self.from)),
            ("Date", date.unwrap_or_default()),
            ("Subject", self.subject.clone()),
            ("To", list(&self.to)),
            ("Cc", list(&self.cc)),
        ] {
            if !value.is_empty() {
                _ = writeln!(heading, "{name}: {value}");
            }
        }
        heading
    }
}

impl Address {
    /// The name to show, which can be anything, even another address.
    #[must_use]
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Such as `desk@example.org`.
    #[must_use]
    pub fn address(&self) -> Option<&str> {
        self.address.as_deref()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.name(), self.address()) {
            (Some(name), Some(address)) => write!(f, "{name} <{address}>"),
            (name, address) => f.write_str(name.or(address).unwrap_or_default()),
        }
    }
}

/// The library wants seconds, which are optional, and a zone, which some programs leave out.
fn date(mut text: String) -> Option<DateTime> {
    if let Some((_, minutes)) = text.split_once(':') {
        let rest = minutes.trim_start_matches(|it: char| it.is_ascii_digit());
        if !rest.starts_with(':') {
            text.insert_str(text.len() - rest.len(), ":00");
        }
    }
    ["\n", " +0000\n"].into_iter().find_map(|end| {
        let text = [&text, end].concat();
        let date = MessageStream::new(text.as_bytes()).parse_date();
        date.into_datetime().filter(DateTime::is_valid)
    })
}

/// An encoded word can hold a line break, or an override that shows `fdp.exe` as `exe.pdf`.
pub(crate) fn one_line(text: &str) -> String {
    let turns_text = |own: &char| matches!(own, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let breaks_line = |own: char| own.is_control() || matches!(own, '\u{2028}' | '\u{2029}');
    let characters = text.chars().filter(|own| !turns_text(own));
    let line: String = (characters.map(|own| if breaks_line(own) { ' ' } else { own })).collect();
    line.trim().to_owned()
}
