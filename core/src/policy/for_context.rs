//! A context applies under every policy. Rules are compiled for speed, though, and most bodies under
//! the default policy have no context. So a policy has a variant for each set of things that a context
//! can bring, compiled when the first such context comes.

use std::sync::OnceLock;

use super::lists::{Grant, IdPrefix, Lists, Relative};
use super::options::Options;
use super::{Context, Policy, PolicyOption};

const BASE: usize = 1;
const ID_PREFIX: usize = 1 << 1;
const ATTACHMENTS: usize = 1 << 2;
const BLOCKING: usize = 1 << 3;

#[derive(Default)]
pub(super) struct Variants([OnceLock<Policy>; 16]);

/// The options that a variant turns on, unless they were turned off by name.
pub(super) const IMPLIED_OPTIONS: Options = Options::NONE.with(&[
    PolicyOption::PrefixIdReferences,
    PolicyOption::MapAttachments,
    PolicyOption::BlockRemoteContent,
]);

impl Policy {
    /// This policy, with rules that read all that `context` has.
    pub(crate) fn for_context(&self, context: &Context) -> &Self {
        let lists = self.lists();
        let when = |is_unread, bit| if is_unread { bit } else { 0 };
        // No base, which often comes from a stranger, brings back what the policy denies.
        let reads_base = matches!(lists.relative_urls, Relative::Context | Relative::Deny);
        let reads_prefix = matches!(lists.id_prefix, IdPrefix::Context);
        let maps = lists.options.has(PolicyOption::MapAttachments);
        let blocks = lists.options.has(PolicyOption::BlockRemoteContent);
        let unread = when(context.base_url().is_some() && !reads_base, BASE)
            | when(context.has_id_prefix() && !reads_prefix, ID_PREFIX)
            | when(context.has_attachments() && !maps, ATTACHMENTS)
            | when(context.asks_for_blocking() && !blocks, BLOCKING);
        if unread == 0 {
            return self;
        }
        self.0.variants.0[unread].get_or_init(|| Self::compile(lists.clone().reading(unread)))
    }
}

impl Lists {
    fn reading(mut self, unread: usize) -> Self {
        if unread & ID_PREFIX != 0 {
            // Links that worked have to follow their targets. If no target stays, a link to the body's
            // own address is of more use.
            if matches!(self.id_prefix, IdPrefix::None) && (self.keeps_ids() || unread & BASE == 0)
            {
                self.imply(PolicyOption::PrefixIdReferences);
            }
            self.id_prefix = IdPrefix::Context;
        }
        if unread & BASE != 0 {
            self.relative_urls = Relative::Context;
        }
        if unread & ATTACHMENTS != 0 {
            self.imply(PolicyOption::MapAttachments);
        }
        if unread & BLOCKING != 0 {
            self.imply(PolicyOption::BlockRemoteContent);
        }
        self
    }

    fn imply(&mut self, option: PolicyOption) {
        self.options.set(option, !self.declined.has(option));
    }

    fn keeps_ids(&self) -> bool {
        self.options.has(PolicyOption::StyledBox)
            || (self.attributes.iter()).any(|((_, name), grant)| {
                matches!(&**name, "id" | "name") && *grant != Grant::Removed
            })
    }
}
