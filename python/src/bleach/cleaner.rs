//! A safe policy that reads tags, and spells styles, as Bleach does.

use std::borrow::Cow;

use fumehood_core::unchecked::decode_text;
use fumehood_core::{Budget as Limits, Sanitizer, UrlVerdict};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use crate::argument::{Argument, Text, invalid};
use crate::budget::{Budget, refused};
use crate::guard;
use crate::policy::CompiledPolicy;

#[pyclass(module = "fumehood._native", frozen)]
pub(crate) struct BleachPolicy {
    sanitizer: Sanitizer,
    keeps_styles: bool,
    /// It holds the hooks.
    origin: Py<CompiledPolicy>,
}

#[pymethods]
impl BleachPolicy {
    #[new]
    #[expect(clippy::fn_params_excessive_bools, reason = "Python calls it")]
    fn new(
        origin: Py<CompiledPolicy>,
        strips: bool,
        keeps_comments: bool,
        keeps_paths: bool,
        keeps_styles: bool,
    ) -> PyResult<Self> {
        let mut builder = origin
            .get()
            .policy
            .clone()
            .into_builder()
            .read_as_bleach(strips, keeps_comments);
        if !keeps_paths {
            builder =
                builder.url_hook(
                    |url| match url.scheme().filter(|_| !url.is_scheme_relative()) {
                        None if !url.as_str().starts_with('#') => UrlVerdict::Drop,
                        _ => UrlVerdict::Keep,
                    },
                );
        }
        Ok(Self {
            sanitizer: Sanitizer::new().with_policy(builder.build().map_err(invalid)?),
            keeps_styles,
            origin,
        })
    }

    fn clean<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        budget: Argument<Option<Budget>>,
    ) -> PyResult<Bound<'py, PyString>> {
        let py = text.py();
        let Ok(text) = text.extract::<Text>() else {
            let kind = text.get_type().name()?;
            return Err(PyTypeError::new_err(format!(
                "text: argument cannot be of '{kind}' type; give a str"
            )));
        };
        let limits = (budget.named("budget")?).map_or(Limits::UNLIMITED, |budget| budget.0);
        let sanitizer = self.sanitizer.clone().with_budget(limits);
        let html = guard::run(py, text.len(), || sanitizer.clean(&text))?;
        let html = html.map_err(|refusal| refused(py, refusal))?;
        let mut html = Cow::from(html.as_str());
        if self.keeps_styles {
            html = with_spaced_styles(&html).into();
        }
        // It can only have come from `&#13;`, and a parser would make a line feed of it.
        if memchr::memchr(b'\r', html.as_bytes()).is_some() {
            html = html.replace('\r', "&#13;").into();
        }
        Ok(PyString::new(py, &html))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.origin)
    }
}

/// Writes `a:b;c:d` as `a: b; c: d;`, which is how people and so Bleach write it. Only white space between tokens and a
/// last semicolon change, so a browser reads the same declarations.
fn with_spaced_styles(html: &str) -> String {
    const OPENING: &str = " style=\"";
    let (mut spaced, mut written, mut read, mut is_in_tag) =
        (String::with_capacity(html.len()), 0, 0, false);
    for at in memchr::memmem::find_iter(html.as_bytes(), OPENING) {
        // In sanitized markup every bracket is a tag's, and in a tag every quote is around a value.
        let bracket =
            memchr::memrchr2(b'<', b'>', &html.as_bytes()[read..at]).map(|place| read + place);
        is_in_tag = bracket.map_or(is_in_tag, |place| html[place..].starts_with('<'));
        let is_name = html[bracket.unwrap_or(read)..at]
            .matches('"')
            .count()
            .is_multiple_of(2);
        let start = at + OPENING.len();
        if !(is_in_tag && is_name) {
            read = if is_in_tag { start } else { at };
            continue;
        }
        let end = start + html[start..].find('"').unwrap_or_default();
        spaced.push_str(&html[written..start]);
        push_spaced(&decode_text(&html[start..end]), &mut spaced);
        (written, read) = (end, end + 1);
    }
    spaced + &html[written..]
}

fn push_spaced(style: &str, out: &mut String) {
    let (mut spaced, mut is_in_name, mut is_in_string, mut is_escaped) =
        (String::new(), true, false, false);
    let mut depth = 0_usize;
    for (at, next) in style.char_indices() {
        let after = &style[at + next.len_utf8()..];
        let is_spare = next == ' '
            && (after.starts_with(',')
                || spaced.ends_with('!')
                || (depth > 0 && spaced.ends_with(','))
                || (depth == 0
                    && (after.starts_with("/ ")
                        || (spaced.ends_with('/') && after.starts_with(char::is_alphanumeric)))));
        if is_spare && !is_in_string && !is_escaped {
            continue;
        }
        spaced.push(next);
        if !is_in_string {
            depth = (depth + usize::from(next == '(')).saturating_sub(usize::from(next == ')'));
        }
        if !is_in_string && next == if is_in_name { ':' } else { ';' } {
            spaced.push(' ');
            is_in_name = !is_in_name;
        }
        is_in_string ^= next == '"' && !is_escaped;
        is_escaped = next == '\\' && !is_escaped;
    }
    spaced.extend((!is_in_name).then_some(';'));
    super::linker::escape(&spaced, true, out);
}
