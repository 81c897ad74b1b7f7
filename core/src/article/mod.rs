//! The repairs, which need to see a whole element or its neighbours. No safety rests on them: the
//! filter and the gate come afterwards.
//!
//! 1. The [`repairer`] takes the parser's events, decides what becomes of each element, and writes a
//!    [`draft`], with its [`attributes`], its [`open_elements`] and a [`store`] of its strings.
//! 2. The [`passes`] edit the finished draft.
//! 3. [`replay`] hands the draft to the filter, with no second parse.
//!
//! A second clean changes nothing, because the draft has the nesting that a parser would give its
//! markup, and every rule that reads only what stays is a pass that leaves its own result alone.
//!
//! The repairer draws on:
//!
//! | Module | Job |
//! |---|---|
//! | [`inline_style`], [`hidden`], [`revealable`] | What an inline style says, and what a browser would not show |
//! | [`emphasis`], [`size`] | Meaning that only a style carries |
//! | [`lazy`], [`placeholder`] | The real sources of images and players |
//! | [`pairs`], [`trackers`] | The images in `noscript` |
//! | [`watch`], [`clutter`] | Elements whose fate depends on what they turn out to hold |
//! | [`katex`] | The layout of a formula from KaTeX |
//! | [`page`] | What a whole page says about its content |
//! | [`url_signs`], [`blanks`] | Whether text may hold an address, or too much blank space |
//! | [`mod@tag`], [`words`] | Start tags, and the words in their attributes |

mod attributes;
mod blanks;
mod clutter;
mod draft;
mod emphasis;
mod hidden;
mod inline_style;
mod katex;
mod lazy;
mod open_elements;
mod page;
mod pairs;
mod passes;
mod placeholder;
mod repairer;
mod replay;
mod revealable;
mod size;
mod store;
mod tag;
mod trackers;
mod url_signs;
mod watch;
mod words;

pub(crate) use draft::Draft;
pub(crate) use repairer::Repairer;

use crate::budget::{Meter, Stop};
use crate::html::{Dialect, FirstTry, Parser};
use crate::policy::{AttributeFilter, Context, Policy, PolicyOption};

/// How many hidden wrappers of a whole body are revealed. Each costs one more parse.
const REVEALS_MAX: usize = 2;

/// Has a parser give a repairer its events through other stages.
type Read<'a> = &'a dyn Fn(&Parser<'_>, &mut Repairer<'_>) -> Result<(), Stop>;

/// One body on its way through the repairs.
pub(crate) struct Repairs<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) context: &'a Context,
    pub(crate) first_try: FirstTry,
    /// Whether figures have yet to be given their stand-ins. An `svg` then ends the repairs, as [`Stop::TooEarly`].
    pub(crate) has_raw_figures: bool,
    pub(crate) read: Option<Read<'a>>,
    pub(crate) meter: &'a Meter<'a>,
}

impl Repairs<'_> {
    /// Repairs `raw`, and gives `then` the draft with the context that its URLs belong to.
    #[inline(never)]
    pub(crate) fn run<T>(
        &self,
        raw: &str,
        then: impl FnOnce(&mut Draft<'_>, &Context) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let own = AttributeFilter::new(self.policy, self.context).without_hooks();
        let reads_as_feed = own.has(PolicyOption::LoadLazyImages)
            || own.has(PolicyOption::LinkEmbeds)
            || own.has(PolicyOption::RepairMail);
        // A `base` or a hidden body changes how all of the input reads, so finding one starts afresh.
        let (mut rebased, mut revealed) = (None, Vec::new());
        loop {
            let context = rebased.as_ref().unwrap_or(self.context);
            let filter = AttributeFilter::new(self.policy, context).without_hooks();
            let parser = Parser {
                input: raw,
                dialect: if reads_as_feed {
                    Dialect::feed(raw)
                } else {
                    Dialect::Standard
                },
                meter: self.meter,
            };
            let new_repairer =
                || Repairer::new(raw, filter, &revealed, self.has_raw_figures, self.meter);
            let mut repairer = new_repairer();
            if let Some(read) = self.read {
                read(&parser, &mut repairer)?;
            } else {
                let first_try = self.first_try.again(self.meter);
                parser.parse_into(&mut repairer, first_try, new_repairer)?;
            }
            let base = match rebased {
                None => repairer.context_of_base()?,
                Some(_) => None,
            };
            let wrapper = (revealed.len() < REVEALS_MAX).then(|| repairer.hidden_body());
            let wrapper = wrapper.flatten();
            if base.is_none() && wrapper.is_none() {
                return then(repairer.finish(own)?, context);
            }
            drop(repairer);
            rebased = base.or(rebased);
            revealed.extend(wrapper);
        }
    }
}
