//! nh3's functions and its `Cleaner`.

#![expect(clippy::too_many_arguments, reason = "they are nh3's keywords")]
#![expect(clippy::doc_markdown, reason = "these are Python's docstrings")]

use fumehood_ammonia::{Builder, Refusal};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;
use pyo3::{PyTraverseError, PyVisit};

use crate::argument::Argument;
use crate::budget::{Budget, refused};
use crate::callbacks::Callback;
use crate::guard;
use crate::options::{ByName, Names, Options};
use crate::pickle::{self, Reduced};
use crate::rows;
use crate::url_relative::RelativeUrls;

type Text<'py> = Bound<'py, PyString>;

self_cell::self_cell!(
    /// A builder borrows its names.
    struct Configured {
        owner: Options,
        #[not_covariant]
        dependent: Builder,
    }
);

/// Cleans HTML with settings that are checked and compiled once.
///
/// Threads can share one, and it can be pickled if its callbacks can. Nothing stops you from
/// allowing `script` or `onclick`. `None` stands for the default.
///
/// Args:
///     tags: The elements that stay. Of any other, the content stays. Default: `ALLOWED_TAGS`.
///     clean_content_tags: The elements that go with their content. Default:
///         `CLEAN_CONTENT_TAGS`.
///     attributes: The attributes that stay, by tag. Default: `ALLOWED_ATTRIBUTES`. Those under
///         `"*"` stay on every tag; without that key, they are `lang` and `title`.
///     attribute_filter: Takes an attribute's tag, name and value, and returns the value to
///         write, unchecked, or `None` to remove it. If it raises or returns anything else,
///         the attribute goes and the error is given to `sys.unraisablehook`.
///     strip_comments: Whether comments go.
///     link_rel: The `rel` of every link, or `None` to add none.
///     generic_attribute_prefixes: Attributes that start with one of these stay on every tag.
///     tag_attribute_values: By tag and attribute, the values with which the attribute stays.
///     set_tag_attribute_values: By tag, attributes that it gets whatever the author wrote.
///     url_schemes: The schemes that a URL may have. Default: `ALLOWED_URL_SCHEMES`.
///     allowed_classes: By tag, the classes that stay. Leave `class` out of `attributes`.
///     filter_style_properties: The properties that stay in a `style` that `attributes` allows.
///     url_relative: `"pass_through"` (the default), `"deny"`, `("rewrite_with_base", base)`,
///         `("rewrite_with_root", root, path)`, or a function from a relative URL to the one
///         to write, which is treated as `attribute_filter` is.
///     id_prefix: Put in front of every `id` that `attributes` allows.
///     budget: What one clean may cost. By default there is no limit, as in nh3.
///
/// Raises:
///     ValueError: If the settings contradict each other.
#[pyclass(module = "fumehood", name = "Cleaner", frozen)]
pub(crate) struct Nh3Cleaner(Configured);

#[pymethods]
impl Nh3Cleaner {
    #[new]
    #[pyo3(signature = (
        tags = None,
        clean_content_tags = None,
        attributes = None,
        attribute_filter = None,
        strip_comments = true,
        link_rel = "noopener noreferrer",
        generic_attribute_prefixes = None,
        tag_attribute_values = None,
        set_tag_attribute_values = None,
        url_schemes = None,
        allowed_classes = None,
        filter_style_properties = None,
        url_relative = None,
        id_prefix = None,
        *,
        budget = None,
    ))]
    fn new(
        tags: Option<Names>,
        clean_content_tags: Option<Names>,
        attributes: Option<ByName<Names>>,
        attribute_filter: Option<&Bound<'_, PyAny>>,
        strip_comments: bool,
        link_rel: Option<&str>,
        generic_attribute_prefixes: Option<Names>,
        tag_attribute_values: Option<ByName<ByName<Names>>>,
        set_tag_attribute_values: Option<ByName<ByName<String>>>,
        url_schemes: Option<Names>,
        allowed_classes: Option<ByName<Names>>,
        filter_style_properties: Option<Names>,
        url_relative: Option<&Bound<'_, PyAny>>,
        id_prefix: Option<String>,
        budget: Option<Budget>,
    ) -> PyResult<Self> {
        let options = Options {
            tags,
            clean_content_tags,
            attributes,
            attribute_filter: attribute_filter.map(callable_filter).transpose()?,
            keeps_comments: !strip_comments,
            link_rel: link_rel.map(str::to_owned),
            generic_attribute_prefixes,
            tag_attribute_values,
            set_tag_attribute_values,
            url_schemes,
            allowed_classes,
            filter_style_properties,
            url_relative: url_relative.map(RelativeUrls::parse).transpose()?,
            id_prefix,
            budget,
        };
        Configured::try_new(options, Options::builder).map(Self)
    }

    /// Cleans a fragment of HTML.
    ///
    /// Raises:
    ///     RefusedError: If there is a budget, and the body passes one of its limits.
    fn clean<'py>(&self, py: Python<'py>, html: PyBackedStr) -> PyResult<Text<'py>> {
        self.0
            .with_dependent(|options, builder| clean_by(py, html, builder, options))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        pickle::reduce(
            slf.as_any(),
            &slf.get().0.borrow_owner().keywords(slf.py())?,
        )
    }

    /// A callback is often a method of the object that holds the cleaner, which makes a cycle.
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        (self.0.borrow_owner().callbacks()).try_for_each(|callback| visit.call(callback.function()))
    }
}

/// Cleans a fragment of HTML. The keywords are those of `Cleaner`.
///
/// Raises:
///     ValueError: If the settings contradict each other.
///     RefusedError: If there is a budget, and the body passes one of its limits.
#[pyfunction(signature = (
    html,
    tags = None,
    clean_content_tags = None,
    attributes = None,
    attribute_filter = None,
    strip_comments = true,
    link_rel = "noopener noreferrer",
    generic_attribute_prefixes = None,
    tag_attribute_values = None,
    set_tag_attribute_values = None,
    url_schemes = None,
    allowed_classes = None,
    filter_style_properties = None,
    url_relative = None,
    id_prefix = None,
    *,
    budget = None,
))]
pub(crate) fn clean<'py>(
    py: Python<'py>,
    html: PyBackedStr,
    tags: Option<Names>,
    clean_content_tags: Option<Names>,
    attributes: Option<ByName<Names>>,
    attribute_filter: Option<&Bound<'_, PyAny>>,
    strip_comments: bool,
    link_rel: Option<&str>,
    generic_attribute_prefixes: Option<Names>,
    tag_attribute_values: Option<ByName<ByName<Names>>>,
    set_tag_attribute_values: Option<ByName<ByName<String>>>,
    url_schemes: Option<Names>,
    allowed_classes: Option<ByName<Names>>,
    filter_style_properties: Option<Names>,
    url_relative: Option<&Bound<'_, PyAny>>,
    id_prefix: Option<String>,
    budget: Option<Budget>,
) -> PyResult<Text<'py>> {
    Nh3Cleaner::new(
        tags,
        clean_content_tags,
        attributes,
        attribute_filter,
        strip_comments,
        link_rel,
        generic_attribute_prefixes,
        tag_attribute_values,
        set_tag_attribute_values,
        url_schemes,
        allowed_classes,
        filter_style_properties,
        url_relative,
        id_prefix,
        budget,
    )?
    .clean(py, html)
}

/// Escapes `html` so that it stays text in an element, or in an attribute's value.
///
/// With `tags`, it cleans instead: those tags stay, with no attributes but `lang` and `title`.
#[pyfunction(signature = (html, tags = None))]
pub(crate) fn clean_text(
    py: Python<'_>,
    html: PyBackedStr,
    tags: Option<Names>,
) -> PyResult<Text<'_>> {
    if tags.is_none() {
        return rewrite(py, html, |html| Ok(fumehood_ammonia::clean_text(html)));
    }
    let options = Options {
        tags,
        attributes: Some(ByName::new()),
        ..Options::default()
    };
    clean_by(py, html, &options.builder()?, &options)
}

/// Another name for `clean_text`.
#[pyfunction(signature = (html, tags = None))]
pub(crate) fn escape(py: Python<'_>, html: PyBackedStr, tags: Option<Names>) -> PyResult<Text<'_>> {
    clean_text(py, html, tags)
}

/// Whether a parser would find a tag, a comment, a doctype or a NUL in `html`.
#[pyfunction]
pub(crate) fn is_html(py: Python<'_>, html: &str) -> PyResult<bool> {
    guard::run(py, html.len(), || fumehood_ammonia::is_html(html))
}

#[pyfunction]
pub(crate) fn clean_rows(
    py: Python<'_>,
    cleaner: &Nh3Cleaner,
    first: usize,
    bodies: Vec<Argument<rows::Row>>,
) -> PyResult<Vec<Py<PyAny>>> {
    cleaner.0.with_dependent(|options, builder| {
        rows::clean(py, first, bodies, |_, html| {
            cleaned(html, builder, options).map(rows::Prepared::from)
        })
    })
}

fn callable_filter(filter: &Bound<'_, PyAny>) -> PyResult<Callback> {
    Callback::new(filter).ok_or_else(|| PyTypeError::new_err("attribute_filter must be callable"))
}

fn clean_by<'py>(
    py: Python<'py>,
    html: PyBackedStr,
    builder: &Builder<'_>,
    options: &Options,
) -> PyResult<Text<'py>> {
    rewrite(py, html, |html| cleaned(html, builder, options))
}

fn cleaned(html: &str, builder: &Builder<'_>, options: &Options) -> Result<String, Refusal> {
    match options.budget {
        Some(_) => builder.try_clean(html).map(String::from),
        None if options.are_default() => Ok(fumehood_ammonia::clean(html)),
        None => Ok(builder.clean(html).into()),
    }
}

/// Lends `html` to `work`. If that changes nothing, no new string is made.
fn rewrite(
    py: Python<'_>,
    html: PyBackedStr,
    work: impl FnOnce(&str) -> Result<String, Refusal> + Send,
) -> PyResult<Text<'_>> {
    let output = guard::run(py, html.len(), || work(&html))?;
    let output = output.map_err(|refusal| refused(py, refusal))?;
    if output == *html && html.as_py_str().bind(py).is_exact_instance_of::<PyString>() {
        return Ok(html.into_pyobject(py)?);
    }
    Ok(PyString::new(py, &output))
}
