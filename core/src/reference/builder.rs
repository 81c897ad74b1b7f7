//! A policy as ammonia's settings.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Duration;

use ammonia::{Builder, Document};
use cpu_time::ThreadTime;

use crate::markup::Name;
use crate::meter::{Meter, Stop};
use crate::policy::{Check, Rules, Vetter};
use crate::{Context, Policy};

pub(super) struct Configured<'p> {
    /// `None` for ammonia as it comes.
    builder: Option<Builder<'p>>,
    filter: Option<Arc<Filter>>,
}

impl<'p> Configured<'p> {
    pub(super) fn new(policy: &'p Policy, context: &Context, meter: &mut Meter<'_>) -> Self {
        let mut builder = (!policy.is_default()).then(|| allow_lists(&policy.rules));
        let filter = policy
            .rules
            .has_attribute_function
            .then(|| Arc::new(Filter::new(policy, context, meter)));
        if let (Some(builder), Some(filter)) = (&mut builder, filter.clone()) {
            builder
                .attribute_filter(move |tag, attribute, value| filter.apply(tag, attribute, value));
        }
        Self { builder, filter }
    }

    /// Parses and walks. It fails with a [`Stop`] inside the error.
    pub(super) fn clean(&self, reader: impl io::Read) -> io::Result<Document> {
        static AS_IT_COMES: LazyLock<Builder<'static>> = LazyLock::new(Builder::default);
        let document = match &self.builder {
            Some(builder) => builder.clean_from_reader(reader)?,
            None => AS_IT_COMES.clean_from_reader(reader)?,
        };
        match self.filter.as_ref().and_then(|filter| filter.stop.get()) {
            Some(&stop) => Err(io::Error::other(stop)),
            None => Ok(document),
        }
    }
}

fn allow_lists(rules: &Rules) -> Builder<'_> {
    let attributes = rules.allowed_elements().map(|element| {
        (
            &*element.name,
            element.attributes.iter().map(|rule| &*rule.name).collect(),
        )
    });
    let forced = (rules
        .allowed_elements()
        .filter(|element| !element.forced.is_empty()))
    .map(|element| (&*element.name, element.forced.iter().copied().collect()));
    let mut builder = Builder::default();
    builder
        .tags(
            rules
                .allowed_elements()
                .map(|element| &*element.name)
                .collect(),
        )
        .generic_attributes([].into())
        .tag_attributes(attributes.collect())
        .set_tag_attribute_values(forced.collect())
        .url_schemes(rules.schemes.iter().collect())
        .link_rel(rules.link_rel.as_ref().map(|rel| &*rel.value));
    builder
}

/// The attribute function inside ammonia's walk, where the meter cannot follow. The weight of the
/// tree says nothing about a service's hook, so this keeps its own account of that.
struct Filter {
    policy: Policy,
    context: Context,
    /// On the thread's CPU clock.
    deadline: Duration,
    output_limit_bytes: usize,
    output_bytes: AtomicUsize,
    stop: OnceLock<Stop>,
}

impl Filter {
    fn new(policy: &Policy, context: &Context, meter: &mut Meter<'_>) -> Self {
        Self {
            policy: policy.clone(),
            context: context.clone(),
            deadline: ThreadTime::now()
                .as_duration()
                .saturating_add(meter.remaining()),
            output_limit_bytes: meter.budget.output_bytes,
            output_bytes: AtomicUsize::new(0),
            stop: OnceLock::new(),
        }
    }

    /// ammonia also calls this for the elements that it removes, with all their attributes.
    fn apply<'v>(&self, tag: &str, attribute: &str, value: &'v str) -> Option<Cow<'v, str>> {
        let rules = &self.policy.rules;
        if self.stop.get().is_some() {
            return None;
        }
        if (tag, attribute) == ("a", "rel") {
            return Some(Cow::Borrowed(value));
        }
        let check = rules.element(Name::new(tag)).attribute(attribute)?.check;
        let vetted = Vetter::new(rules, &self.context).vet(check, value);
        if rules.has_hook() && matches!(check, Check::Url(_) | Check::SourceSet(_)) {
            self.account_for(vetted.as_deref().map_or(0, str::len));
        }
        vetted
    }

    fn account_for(&self, bytes: usize) {
        if self.output_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > self.output_limit_bytes {
            self.stop.get_or_init(|| Stop::OutputBytes);
        } else if ThreadTime::now().as_duration() >= self.deadline {
            self.stop.get_or_init(|| Stop::CpuTime);
        }
    }
}
