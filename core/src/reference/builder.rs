//! A policy as ammonia's settings: its lists as ammonia's lists, and the rest as an attribute filter.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use ammonia::{Builder, Document, UrlRelative};

use crate::budget::{Budget, Meter, Stop, thread_cpu_time};
use crate::policy::{
    AttributeFilter, Context, ElementRule, KeptAttribute, Origin, Policy, Settings, urls,
};

/// With more forced attributes on one tag, the right order is too rare to wait for.
const ORDERED_MAX: usize = 6;

pub(super) struct Configured<'p> {
    /// `None` for ammonia as it comes, but for the directives in links.
    builder: Option<Builder<'p>>,
    account: Arc<Mutex<Account>>,
}

/// What the attribute filter has cost inside ammonia's walk, where the meter cannot follow. The weight
/// of the tree says nothing about a service's hooks, or about what grows by a base URL.
struct Account {
    /// What is left of it.
    budget: Budget,
    /// On the thread's CPU clock.
    deadline: Duration,
    status: Result<(), Stop>,
}

impl<'p> Configured<'p> {
    pub(super) fn new(settings: &'p AttributeFilter<'p>, meter: &Meter<'_>) -> Self {
        let account = Arc::new(Mutex::new(Account {
            budget: *meter.budget,
            deadline: thread_cpu_time().saturating_add(meter.remaining()),
            status: Ok(()),
        }));
        let builder = (!settings.policy.is_default()).then(|| {
            let (policy, context, account) = (
                settings.policy.clone(),
                settings.context.clone(),
                Arc::clone(&account),
            );
            let mut builder = lists(settings);
            builder.attribute_filter(move |tag, name, value| {
                let mut account = account.lock().unwrap_or_else(PoisonError::into_inner);
                account.status.ok()?;
                let filtered = filter(&policy, &context, [tag, name], value, &mut account);
                filtered.unwrap_or_else(|stop| {
                    account.status = Err(stop);
                    None
                })
            });
            builder
        });
        Self { builder, account }
    }

    /// Parses and walks. It fails with a [`Stop`] inside the error.
    pub(super) fn clean(&self, reader: impl io::Read) -> io::Result<Document> {
        static AS_IT_COMES: LazyLock<Builder<'static>> = LazyLock::new(|| {
            let mut builder = Builder::default();
            builder.attribute_filter(|_, name, value| {
                let link = urls::before_own_directive(value).filter(|_| name == "href");
                Some(link.unwrap_or(value).into())
            });
            builder
        });
        let document = match &self.builder {
            Some(builder) => builder.clean_from_reader(reader)?,
            None => AS_IT_COMES.clean_from_reader(reader)?,
        };
        let account = self.account.lock().unwrap_or_else(PoisonError::into_inner);
        account.status.map(|()| document).map_err(io::Error::other)
    }
}

fn lists<'p>(settings: &'p AttributeFilter<'p>) -> Builder<'p> {
    let (rules, lists) = (settings.rules, settings.lists);
    let mut builder = Builder::empty();
    builder
        .clean_content_tags([].into())
        .generic_attributes([].into())
        .tag_attributes([].into())
        .add_generic_attribute_prefixes(&lists.attribute_prefixes)
        .url_schemes(rules.schemes.iter().collect())
        .link_rel(lists.link_rel.as_deref());
    if !rules.schemes.allows_relative() {
        builder.url_relative(UrlRelative::Deny);
    }
    let mut forced = HashMap::new();
    let elements =
        (settings.listed_elements().into_iter()).map(|name| rules.element_named(name, settings));
    for element in elements {
        let tag = &*element.name;
        if !element.is_allowed() {
            builder.add_clean_content_tags([tag]);
            continue;
        }
        builder.add_tags([tag]);
        for rule in &element.attributes {
            match &rule.values {
                Some(values) => builder.add_tag_attribute_values(tag, &*rule.name, values),
                None => builder.add_tag_attributes(tag, [&*rule.name]),
            };
        }
        forced.insert(tag, forced_in_order(element));
    }
    builder.set_tag_attribute_values(forced);
    builder
}

/// ammonia adds forced attributes in the order of a hash map, which each new map draws afresh.
fn forced_in_order(element: &ElementRule) -> HashMap<&str, &str> {
    let forced = || {
        element
            .forced
            .iter()
            .map(|(name, value)| (&**name, &**value))
    };
    loop {
        let map: HashMap<_, _> = forced().collect();
        if map.len() > ORDERED_MAX || map.keys().copied().eq(forced().map(|(name, _)| name)) {
            return map;
        }
    }
}

fn filter<'v>(
    policy: &Policy,
    context: &Context,
    [tag, name]: [&str; 2],
    value: &'v str,
    account: &mut Account,
) -> Result<Option<Cow<'v, str>>, Stop> {
    let settings = AttributeFilter::new(policy, context);
    let element = settings.rules.element_named(tag, &settings);
    // ammonia also asks about the elements that it removes.
    if !element.is_allowed() {
        return Ok(None);
    }
    let is_link_rel = name == "rel" && element.link_rel.is_some();
    let is_forced = element.forced.iter().any(|(forced, _)| &**forced == name);
    let mut attribute = KeptAttribute {
        prefix: "",
        name: name.into(),
        value: value.into(),
        rule: element.attribute(name),
        origin: if is_link_rel || is_forced {
            Origin::Policy
        } else {
            Origin::Author
        },
    };
    let budget = account.budget.with_cpu_time(None);
    let meter = Meter::new(&budget, value.len());
    let stays = settings.apply(element, &mut attribute, &meter)?;
    account.budget.host_steps -= meter.url_steps();
    account.budget.output_bytes =
        (budget.output_bytes.checked_sub(attribute.value.len())).ok_or(Stop::OutputBytes)?;
    if settings.lists.has_hook() && thread_cpu_time() >= account.deadline {
        return Err(Stop::CpuTime);
    }
    Ok(stays.then(|| attribute.value.into_owned().into()))
}
