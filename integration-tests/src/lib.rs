//! What the tests across crates and processes share.

#[cfg(doctest)]
#[doc = include_str!("../../docs/renderer.md")]
struct RendererPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/template-engines.md")]
struct TemplateEnginesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/templates.md")]
struct TemplatesPage;
