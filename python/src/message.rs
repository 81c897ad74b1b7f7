//! Whole messages, by `fumehood-mail`. `fumehood/_message.py` gives them their public form.

use std::borrow::Cow;
use std::collections::BTreeMap;

use fumehood_mail::{Address, Attachment, Message, MessageContext, RawMessage};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::argument::{Argument, invalid, named};
use crate::body::Body;
use crate::budget::Budget;
use crate::policy::CompiledPolicy;
use crate::{context, guard};

pyo3::create_exception!(
    fumehood,
    MessageError,
    pyo3::exceptions::PyValueError,
    "The bytes are no mail message, or pass a limit on reading one."
);

#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct CleanedMessage(Message);

#[pymethods]
impl CleanedMessage {
    #[new]
    fn new(
        py: Python<'_>,
        source: Argument<PyBackedBytes>,
        policy: &CompiledPolicy,
        budget: Argument<Option<Budget>>,
        context: &Bound<'_, PyAny>,
        attachment_urls: Argument<Option<&str>>,
        charset: Argument<Option<&str>>,
    ) -> PyResult<Self> {
        let sanitizer = policy.sanitizer(budget)?;
        let mut context = MessageContext::from(context::read(context)?);
        if let Some(start) = attachment_urls.named("attachment_urls")? {
            context = (context.with_attachment_urls(start))
                .map_err(|error| named("attachment_urls", invalid(error)))?;
        }
        if let Some(label) = charset.named("charset")? {
            context = context.with_charset(label);
        }
        read(py, source, |raw| Self(raw.clean(&sanitizer, &context)))
    }

    fn parts(&self) -> Vec<Body> {
        self.0.parts().iter().cloned().map(Body).collect()
    }

    fn attachments(&self) -> Vec<File> {
        self.0.attachments().iter().cloned().map(File).collect()
    }

    fn headers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (headers, fields) = (self.0.headers(), PyDict::new(py));
        fields.set_item("subject", headers.subject())?;
        fields.set_item("message_id", headers.message_id())?;
        fields.set_item("references", headers.references())?;
        Ok(fields)
    }

    fn addresses(&self) -> BTreeMap<&str, Vec<AddressParts<'_>>> {
        let headers = self.0.headers();
        let fields = [
            ("from_", headers.from()),
            ("reply_to", headers.reply_to()),
            ("to", headers.to()),
            ("cc", headers.cc()),
            ("bcc", headers.bcc()),
        ];
        (fields.map(|(field, list)| (field, list.iter().map(address_parts).collect()))).into()
    }

    fn date(&self) -> Option<String> {
        self.0.headers().date()
    }

    fn snippet(&self, py: Python<'_>) -> PyResult<String> {
        self.text_by(py, Message::snippet)
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.text_by(py, Message::text)
    }

    fn new_text(&self, py: Python<'_>) -> PyResult<String> {
        self.text_by(py, Message::new_text)
    }
}

impl CleanedMessage {
    fn text_by(&self, py: Python<'_>, text: fn(&Message) -> String) -> PyResult<String> {
        let bytes = self.0.parts().iter().map(|part| part.as_str().len()).sum();
        guard::run(py, bytes, || text(&self.0))
    }
}

/// A name, an address, and the two as they print.
type AddressParts<'a> = (Option<&'a str>, Option<&'a str>, String);

fn address_parts(address: &Address) -> AddressParts<'_> {
    (address.name(), address.address(), address.to_string())
}

#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct File(Attachment);

#[pymethods]
impl File {
    #[staticmethod]
    fn find(
        py: Python<'_>,
        source: Argument<PyBackedBytes>,
        number: Argument<usize>,
    ) -> PyResult<Option<Self>> {
        let number = number.named("number")?;
        read(py, source, |raw| raw.attachment(number).map(Self))
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (file, fields) = (&self.0, PyDict::new(py));
        fields.set_item("number", file.number())?;
        fields.set_item("name", file.name())?;
        fields.set_item("content_type", file.content_type())?;
        fields.set_item("size_bytes", file.size_bytes())?;
        fields.set_item("is_shown", file.is_shown())?;
        fields.set_item("refusal", file.refusal().map(|why| why.to_string()))?;
        fields.set_item("http_headers", BTreeMap::from(file.http_headers()))?;
        Ok(fields)
    }

    fn read(&self, py: Python<'_>) -> PyResult<Cow<'_, [u8]>> {
        guard::run(py, self.0.size_bytes(), || self.0.bytes())
    }
}

fn read<T: Send>(
    py: Python<'_>,
    source: Argument<PyBackedBytes>,
    then: impl FnOnce(RawMessage) -> T + Send,
) -> PyResult<T> {
    let source = source.named("source")?;
    guard::run(py, source.len(), || RawMessage::read(&*source).map(then))?
        .map_err(|error| MessageError::new_err(error.to_string()))
}
