//! What the tests across crates and processes share.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/articles.md")]
struct ArticlesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/limits.md")]
struct LimitsPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/mail.md")]
struct MailPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/messages.md")]
struct MessagesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/moving-from-ammonia.md")]
struct MovingPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/policies.md")]
struct PoliciesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/forums.md")]
struct ForumsPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/figures.md")]
struct FiguresPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/renderer.md")]
struct RendererPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/template-engines.md")]
struct TemplateEnginesPage;

#[cfg(doctest)]
#[doc = include_str!("../../docs/text.md")]
struct TextPage;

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
