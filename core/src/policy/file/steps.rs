//! The builder calls that a file stands for, each with the node that asked for it.

use super::node::{Mistake, Node};
use crate::policy::{Policy, PolicyBuilder, PolicyError};

/// Some of the builder's calls go through a whole list, and blaming one replays them a few times.
const STEPS_MAX: usize = 10_000;

#[derive(Default)]
pub(super) struct Steps<'n> {
    /// What the next step is said to belong to.
    pub(super) key: &'static str,
    general: Vec<Step<'n>>,
    /// These come last, so that what is said of one tag overrides what is said of every tag.
    for_one_tag: Vec<Step<'n>>,
}

struct Step<'n> {
    key: &'static str,
    node: &'n Node,
    call: Call<'n>,
}

type Call<'n> = Box<dyn Fn(PolicyBuilder) -> PolicyBuilder + 'n>;

impl<'n> Steps<'n> {
    pub(super) fn add(
        &mut self,
        node: &'n Node,
        call: impl Fn(PolicyBuilder) -> PolicyBuilder + 'n,
    ) -> Result<(), Mistake> {
        self.add_for_tag("*", node, call)
    }

    pub(super) fn add_for_tag(
        &mut self,
        tag: &str,
        node: &'n Node,
        call: impl Fn(PolicyBuilder) -> PolicyBuilder + 'n,
    ) -> Result<(), Mistake> {
        self.push(tag, node, Box::new(call))
    }

    fn push(&mut self, tag: &str, node: &'n Node, call: Call<'n>) -> Result<(), Mistake> {
        if self.general.len() + self.for_one_tag.len() == STEPS_MAX {
            return Err(node.mistake(format_args!(
                "the file lists more than the limit of {STEPS_MAX} names"
            )));
        }
        let steps = if tag == "*" {
            &mut self.general
        } else {
            &mut self.for_one_tag
        };
        let key = self.key;
        steps.push(Step { key, node, call });
        Ok(())
    }

    pub(super) fn build(self, preset: &Policy) -> Result<Policy, Mistake> {
        let steps: Vec<_> = self.general.into_iter().chain(self.for_one_tag).collect();
        let build_through = |count: usize| {
            let start = preset.clone().into_builder();
            (steps[..count].iter())
                .fold(start, |builder, step| (step.call)(builder))
                .build()
        };
        build_through(steps.len()).map_err(|error| {
            // The builder checks only at the end. A preset passes, so bisect for the step that brings
            // this error.
            let (mut without, mut with) = (0, steps.len());
            while with - without > 1 {
                let middle = usize::midpoint(without, with);
                if build_through(middle).is_err_and(|other| other == error) {
                    with = middle;
                } else {
                    without = middle;
                }
            }
            let Step { key, node, .. } = steps[without];
            node.mistake(in_the_files_words(&error)).under(key)
        })
    }
}

fn in_the_files_words(error: &PolicyError) -> String {
    match error {
        PolicyError::RelConflict => {
            "`rel` on `a` is set by `link_rel`; change that, or set it to false".to_owned()
        }
        _ => error.to_string(),
    }
}
