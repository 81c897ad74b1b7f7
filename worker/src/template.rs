//! One template and the environment it renders in. Only a description: nothing compiles here.

use std::{borrow::Cow, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use crate::limits::{DEFAULT_RECURSION, MAX_TEMPLATE_OUTPUT_BYTES};

/// A template's source, its includes and its limits. Rendered alone, it gives a `String`.
///
/// ```
/// use fumehood_worker::{Escape, Missing, Template};
///
/// let template = Template::new("{% include 'header' %}<p>{{ text }}</p>")
///     .include("header", "<h1>{{ title }}</h1>")
///     .escape(Escape::Html)
///     .missing(Missing::Empty);
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Template<'a> {
    pub(crate) source: Cow<'a, str>,
    pub(crate) includes: Includes<'a>,
    pub(crate) escape: Option<Escape>,
    pub(crate) missing: Missing,
    pub(crate) null_text: Option<Cow<'a, str>>,
    pub(crate) max_output_bytes: usize,
    pub(crate) fuel: Option<u64>,
    pub(crate) recursion_limit: usize,
}

/// Sources by name.
pub(crate) type Includes<'a> = BTreeMap<Cow<'a, str>, Cow<'a, str>>;

impl<'a> Template<'a> {
    /// A template with no includes, no escaping and the default limits.
    pub fn new(source: impl Into<Cow<'a, str>>) -> Self {
        Self {
            source: source.into(),
            includes: Includes::new(),
            escape: None,
            missing: Missing::default(),
            null_text: None,
            max_output_bytes: MAX_TEMPLATE_OUTPUT_BYTES,
            fuel: None,
            recursion_limit: DEFAULT_RECURSION,
        }
    }

    /// Offers `source` to `{% include %}`, `{% import %}` and `{% extends %}` as `name`, in place
    /// of any earlier source of that name. A template can load nothing else. A render compiles
    /// only the includes that it uses.
    pub fn include(
        mut self,
        name: impl Into<Cow<'a, str>>,
        source: impl Into<Cow<'a, str>>,
    ) -> Self {
        self.includes.insert(name.into(), source.into());
        self
    }

    /// How printed values are escaped, in the includes too. Default: [`Escape::None`], but the body
    /// of a [`Mail`](crate::Mail) or [`RemoteCall`](crate::RemoteCall) and the template of an
    /// [`Export`](crate::Export) have none, and must say.
    pub fn escape(mut self, escape: Escape) -> Self {
        self.escape = Some(escape);
        self
    }

    /// What a value that the context lacks does. Default: [`Missing::Error`].
    pub fn missing(mut self, missing: Missing) -> Self {
        self.missing = missing;
        self
    }

    /// The text that a null prints as, escaped like any other; `""` prints nothing. Under
    /// [`Escape::Json`] a null stays `null`. Default: `None`, as in Jinja2.
    pub fn null_as(mut self, text: impl Into<Cow<'a, str>>) -> Self {
        self.null_text = Some(text.into());
        self
    }

    /// Lowers the output limit from its default of 1 MiB. Only an [`Export`](crate::Export) can
    /// raise it: more than 1 MiB here is an [`InvalidJob`](crate::ErrorKind::InvalidJob).
    pub fn max_output_bytes(mut self, bytes: usize) -> Self {
        self.max_output_bytes = bytes;
        self
    }

    /// The work that the template may do: about one unit for each statement and each part of an
    /// expression, and one for each 64 bytes of data. Default: 1,000,000, plus one for every 8 bytes of the output limit.
    pub fn fuel(mut self, fuel: u64) -> Self {
        self.fuel = Some(fuel);
        self
    }

    /// How deeply the template may nest; a macro call counts about 6 and an include about 10.
    /// Default: 256. More than 500 is an [`InvalidJob`](crate::ErrorKind::InvalidJob).
    pub fn recursion_limit(mut self, limit: usize) -> Self {
        self.recursion_limit = limit;
        self
    }
}

/// How `{{ value }}` is written. The template's own text is never escaped, and its author can
/// exempt a value with `|safe`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Escape {
    /// As it is, for plain text.
    #[default]
    None,
    /// For HTML or XML text and quoted attributes: `a<b` becomes `a&lt;b`.
    Html,
    /// As a whole JSON value, quotes included: write `{"name": {{ name }}}`.
    Json,
    /// Percent-encoded, but for ASCII letters, digits and `-._~`: `a/b c` becomes `a%2Fb%20c`.
    Url,
    /// As one cell of a CSV file, quotes included: write `{{ name }},{{ price }}`. A number stays
    /// bare. Text that a spreadsheet would run as a formula gets a `'` before it: `=1+1` becomes
    /// `"'=1+1"`.
    Csv,
}

/// What a value that the context lacks does. `is defined` and `|default` accept a missing value
/// under every setting, and `{% if value %}` under all but [`Strict`](Self::Strict).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Missing {
    /// It fails the job with [`ErrorKind::MissingValue`](crate::ErrorKind::MissingValue).
    #[default]
    Error,
    /// It prints as the empty string (`""` under [`Escape::Json`] and [`Escape::Csv`]), with a
    /// [`Warning`](crate::Warning).
    Empty,
    /// It prints as `null`, with a [`Warning`](crate::Warning).
    Null,
    /// As in minijinja and Jinja2 by default: it prints as the empty string (`null` under
    /// [`Escape::Json`]), with a [`Warning`](crate::Warning), and reading a field of it fails.
    Lenient,
    /// As [`Error`](Self::Error), and `{% if value %}` fails too: Jinja2's `StrictUndefined`.
    Strict,
}
