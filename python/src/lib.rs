//! `fumehood._native`, the native half of the Python package. `fumehood/_native.pyi` has its types.
//!
//! | Module | Job |
//! |---|---|
//! | `cleaner` | nh3's functions and its `Cleaner`, on `fumehood-ammonia` |
//! | `options`, `url_relative`, `callbacks` | nh3's keywords: their checks, and the builder made from them |
//! | `policies`, `body` | The policies of `fumehood-core`, and what can be read from their output |
//! | `budget` | Limits, and the exception for a refusal |
//! | `guard` | Releases the GIL, and keeps a panic from reaching Python |
//! | `pickle` | Pickles a value as the keywords that made it |

#![cfg(feature = "extension")]

mod body;
mod budget;
mod callbacks;
mod cleaner;
mod guard;
mod options;
mod pickle;
mod policies;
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

    let defaults = fumehood_ammonia::Builder::new();
    module.add("ALLOWED_TAGS", defaults.clone_tags())?;
    module.add("ALLOWED_ATTRIBUTES", defaults.clone_tag_attributes())?;
    module.add("ALLOWED_URL_SCHEMES", defaults.clone_url_schemes())?;
    module.add("CLEAN_CONTENT_TAGS", defaults.clone_clean_content_tags())?;

    module.add_class::<budget::Budget>()?;
    module.add("RefusedError", py.get_type::<budget::RefusedError>())?;

    module.add_class::<body::Body>()?;
    module.add_function(wrap_pyfunction!(policies::clean_article, module)?)?;
    module.add_function(wrap_pyfunction!(policies::clean_mail, module)?)?;
    module.add_function(wrap_pyfunction!(policies::plain_text_to_html, module)?)
}
