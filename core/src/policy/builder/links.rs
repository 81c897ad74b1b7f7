//! Which addresses in text become links.

use std::collections::BTreeSet;

use fumehood_gate::NameKind;

use super::{PolicyBuilder, lowercase};
use crate::policy::hook::LinkHook;
use crate::policy::{FoundLink, LinkVerdict, forbidden};

impl PolicyBuilder {
    /// Makes no links of the addresses inside these elements, or inside a link or a formula. The default is
    /// `code`, `kbd`, `pre`, `samp`, `tt` and `var`. Only an element that the policy keeps can count.
    pub fn set_unlinked_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let tags: Vec<_> = lowercase(tags).collect();
        for tag in &tags {
            self.note(forbidden::check_spelling(NameKind::Tag, tag));
        }
        self.lists
            .unlinked_tags
            .insert(BTreeSet::new())
            .extend(tags);
        self
    }

    /// Shows `hook` each address that [`LinkBareUrls`](crate::PolicyOption::LinkBareUrls) or one of its
    /// two siblings is about to make a link of. It runs on the cleaning thread and within its budget.
    ///
    /// ```
    /// use fumehood_core::{LinkVerdict, Policy, PolicyOption, Sanitizer};
    ///
    /// let policy = Policy::default()
    ///     .into_builder()
    ///     .enable([PolicyOption::LinkBareUrls])
    ///     .link_hook(|link| match link.url().strip_prefix("https://example.org/bugs/") {
    ///         Some(bug) => LinkVerdict::Replace { url: link.url().into(), text: format!("#{bug}") },
    ///         None => LinkVerdict::Drop,
    ///     })
    ///     .build()?;
    /// let html = Sanitizer::new().with_policy(policy).clean("See https://example.org/bugs/7.")?;
    /// assert_eq!(html.to_text(), "See #7.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link_hook(
        mut self,
        hook: impl Fn(&FoundLink<'_>) -> LinkVerdict + Send + Sync + 'static,
    ) -> Self {
        self.lists.link_hook = Some(LinkHook::new(hook));
        self
    }
}
