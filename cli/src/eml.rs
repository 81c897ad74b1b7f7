//! A `.eml` file: its bytes, and what is said of the parts that the output leaves out.

use fumehood_mail::limits::MESSAGE_MAX_BYTES;
use fumehood_mail::{Attachment, Message, RawMessage};

use crate::console::Problem;
use crate::input::{Source, read_past};

pub(crate) fn read(source: &Source) -> Result<RawMessage, Problem> {
    let bytes = (source
        .open()
        .and_then(|file| read_past(MESSAGE_MAX_BYTES, file)))
    .map_err(|error| Problem::input(source, &error.into()))?;
    RawMessage::read(bytes).map_err(|error| Problem::bad_content(source, error))
}

/// A part that was refused is a failure. An attachment is only worth knowing of.
pub(crate) fn left_out(source: &Source, message: &Message) -> Vec<Problem> {
    let problem = |file: &Attachment| {
        let (name, kind, bytes) = (file.name(), file.content_type(), file.size_bytes());
        let file_is = format!("{name} ({kind}, {bytes} bytes) is");
        match file.refusal() {
            Some(refusal) => {
                Problem::bad_content(source, format!("{file_is} not shown: {refusal}"))
            }
            None => Problem::warning(source, format!("{file_is} an attachment, and not shown")),
        }
    };
    let unshown = message.attachments().iter().filter(|file| !file.is_shown());
    unshown.map(problem).collect()
}
