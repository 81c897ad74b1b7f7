//! `fumehood._native`, the native half of the Python package. `fumehood/_native.pyi` has its types.
//!
//! | Module | Job |
//! |---|---|
//! | `cleaner` | nh3's functions and its `Cleaner`, on `fumehood-ammonia` |
//! | `options`, `url_relative`, `callbacks` | nh3's keywords: their checks, and the builder made from them |
//! | `policy`, `context`, `hooks`, `body` | The policies of `fumehood-core`, and what can be read from their output |
//! | `bleach` | Bleach's `clean` on a policy, and its `linkify` |
//! | `message` | Whole messages, by `fumehood-mail` |
//! | `templates` | Templates, by `fumehood-worker` |
//! | `rows` | Many bodies in one call |
//! | `argument` | Errors that name their argument, and text with lone surrogates |
//! | `budget` | Limits, and the exception for a refusal |
//! | `guard` | Releases the GIL, and keeps a panic from reaching Python |
//! | `pickle` | Pickles a value as the keywords that made it |

#![cfg(feature = "extension")]

mod argument;
mod bleach;
mod body;
mod budget;
mod callbacks;
mod cleaner;
mod context;
mod guard;
mod hooks;
mod message;
mod options;
mod pickle;
mod policy;
mod rows;
mod templates;
mod url_relative;

use pyo3::prelude::*;

/// The native half of `fumehood`. Import from `fumehood` itself.
#[pymodule(name = "_native", gil_used = false)]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;

    module.add_class::<cleaner::Nh3Cleaner>()?;
    module.add_function(wrap_pyfunction!(cleaner::clean, module)?)?;
    module.add_function(wrap_pyfunction!(cleaner::clean_text, module)?)?;
    module.add_function(wrap_pyfunction!(cleaner::escape, module)?)?;
    module.add_function(wrap_pyfunction!(cleaner::is_html, module)?)?;
    module.add_function(wrap_pyfunction!(cleaner::clean_rows, module)?)?;

    let defaults = fumehood_ammonia::Builder::new();
    module.add("ALLOWED_TAGS", defaults.clone_tags())?;
    module.add("ALLOWED_ATTRIBUTES", defaults.clone_tag_attributes())?;
    module.add("ALLOWED_URL_SCHEMES", defaults.clone_url_schemes())?;
    module.add("CLEAN_CONTENT_TAGS", defaults.clone_clean_content_tags())?;

    module.add_class::<budget::Budget>()?;
    module.add("RefusedError", py.get_type::<budget::RefusedError>())?;

    module.add_class::<body::Body>()?;
    module.add_class::<policy::CompiledPolicy>()?;
    module.add_class::<hooks::FoundLink>()?;
    module.add_class::<hooks::FoundUrl>()?;
    module.add_class::<hooks::FoundAttribute>()?;
    module.add_function(wrap_pyfunction!(policy::plain_text_to_html, module)?)?;

    module.add_class::<bleach::BleachPolicy>()?;
    module.add_class::<bleach::BleachLinker>()?;
    module.add_class::<bleach::AddressFinder>()?;

    module.add_class::<templates::Supervisor>()?;
    module.add_class::<templates::Operation>()?;
    module.add_function(wrap_pyfunction!(templates::check_job, module)?)?;

    module.add_class::<message::CleanedMessage>()?;
    module.add_class::<message::File>()?;
    module.add("MessageError", py.get_type::<message::MessageError>())
}
