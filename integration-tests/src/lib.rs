//! What the tests across crates and processes share.

#[cfg(doctest)]
#[doc = include_str!("../../docs/policies.md")]
struct PoliciesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/renderer.md")]
struct RendererPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/template-engines.md")]
struct TemplateEnginesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/templates.md")]
struct TemplatesPage;

#[cfg(doctest)]
#[doc = include_str!("../../core/README.md")]
struct CoreReadme;

#[cfg(doctest)]
#[doc = include_str!("../../runtime/README.md")]
struct RuntimeReadme;

#[cfg(doctest)]
#[doc = include_str!("../../worker/README.md")]
struct WorkerReadme;
