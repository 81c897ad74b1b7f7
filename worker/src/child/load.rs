//! Turns the request's bytes into tasks and, one at a time, contexts.

use minijinja::{Value, value::ValueKind};

use super::json;
use crate::protocol::{Failure, Fault, Request, clip};

pub(crate) struct Contexts {
    text: String,
    next: usize,
}

/// Takes `bytes` in order to free them: the heap that they hold is needed for the output.
pub(crate) fn load(bytes: Vec<u8>) -> Result<(Request<'static>, Contexts), Failure> {
    let text = String::from_utf8(bytes).map_err(|_| Fault::Context)?;
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter();
    let request = stream.next().and_then(Result::ok).ok_or(Fault::Context)?;
    let next = stream.byte_offset();
    Ok((request, Contexts { text, next }))
}

impl Contexts {
    pub(crate) fn load_next(&mut self) -> Result<Value, Failure> {
        let (context, rest) = json::parse(&self.text[self.next..]).map_err(|cause| Failure {
            detail: Some(clip(&cause)),
            ..Fault::Context.into()
        })?;
        if rest.is_empty() {
            (self.text, self.next) = (String::new(), 0);
        } else {
            self.next = self.text.len() - rest.len();
        }
        match context.kind() {
            ValueKind::Map => Ok(context),
            ValueKind::None => Ok(minijinja::context! {}),
            _ => Err(Fault::Context.into()),
        }
    }
}
