//! ammonia's changes to the values of one element, in its order: the id prefix, the attribute filter,
//! relative URLs, the style, and the classes. Nothing that a callback returns is checked again.

use std::borrow::Cow;

use super::elements::ConfigWithRules;
use super::svg::ANIMATIONS;
use super::{NameSet, Relative};
use crate::budget::{Meter, Stop};
use crate::css::{self, UrlAnswer};
use crate::html::Namespace;
use crate::policy::{KeptAttribute, UrlSyntax, retain_swapping, srcset, urls};

const WORK_PER_ATTRIBUTE: usize = 50;
const WORK_PER_PARSED_BYTE: usize = 8;
/// No URL under 6 KiB can cost this much.
const PATH_STEPS_MAX: usize = 1 << 20;

impl ConfigWithRules<'_, '_> {
    pub(super) fn change_values(
        &self,
        tag: &str,
        namespace: Namespace,
        attributes: &mut Vec<KeptAttribute<'_>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        if let Some(prefix) = self.config.id_prefix {
            for id in values_named("id", attributes).filter(|id| !id.starts_with(prefix)) {
                *id = [prefix, id].concat().into();
            }
        }
        self.call_filter(tag, attributes, meter)?;
        self.change_filtered_values(tag, namespace, attributes, meter)
    }

    pub(super) fn call_filter(
        &self,
        tag: &str,
        attributes: &mut Vec<KeptAttribute<'_>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        meter.work(WORK_PER_ATTRIBUTE * attributes.len())?;
        if let Some(filter) = &self.config.attribute_filter {
            retain_swapping(attributes, |attribute| {
                before_callback(meter)?;
                let answer = filter.0(tag, &attribute.name, &attribute.value);
                Ok(assign(compared(&attribute.value, answer), attribute))
            })?;
        }
        Ok(())
    }

    /// Relative URLs, the style, and the classes.
    pub(super) fn change_filtered_values(
        &self,
        tag: &str,
        namespace: Namespace,
        attributes: &mut Vec<KeptAttribute<'_>>,
        meter: &Meter<'_>,
    ) -> Result<(), Stop> {
        let config = self.config;
        retain_swapping(attributes, |attribute| {
            let answer = match url_syntax(tag, namespace, &attribute.name) {
                UrlSyntax::None => return Ok(true),
                UrlSyntax::Single => self.rewrite(&attribute.value, meter)?,
                UrlSyntax::List => self.url_list(&attribute.value, meter)?,
                UrlSyntax::SourceSet => self.source_set(&attribute.value, meter)?,
            };
            Ok(assign(answer, attribute))
        })?;
        if let Some(properties) = &config.style_properties {
            for style in values_named("style", attributes) {
                *style = self.style(style, properties, meter)?.into();
            }
        }
        for classes in values_named("class", attributes) {
            if let Some(allowed) = config.allowed_classes.get(tag) {
                meter.work(WORK_PER_PARSED_BYTE * classes.len())?;
                let kept = classes.split_ascii_whitespace();
                let kept: Vec<_> = kept.filter(|class| allowed.contains(class)).collect();
                *classes = kept.join(" ").into();
            }
        }
        Ok(())
    }

    /// The allow-list and the URL check, for names that may be in SVG's mixed case.
    pub(super) fn allows(
        &self,
        tag: &str,
        namespace: Namespace,
        name: &str,
        value: &str,
        meter: &Meter<'_>,
    ) -> Result<bool, Stop> {
        let Self { config, rules, .. } = self;
        meter.work(WORK_PER_ATTRIBUTE + tag.len() + name.len())?;
        let values = (config.tag_attribute_values.get(tag)).and_then(|values| values.get(name));
        let is_listed = config.lists_attribute(tag, name)
            || rules.has_allowed_prefix(name)
            || values.is_some_and(|values| {
                let value = value.to_lowercase();
                values.iter().any(|listed| listed.to_lowercase() == value)
            });
        if !is_listed {
            return Ok(name == "class" && config.allowed_classes.contains_key(tag));
        }
        url_syntax(tag, namespace, name).all_urls(value, |url| rules.schemes.admit(url, meter))
    }

    /// What `url_relative` makes of `url`. An absolute one stays.
    fn rewrite(&self, url: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        let joined = match &self.config.url_relative {
            Relative::PassThrough => return Ok(UrlAnswer::Keep),
            _ if urls::split_scheme(url).is_some() => return Ok(UrlAnswer::Keep),
            Relative::Deny => None,
            Relative::RewriteWithBase(base) => urls::join(base, url, meter)?,
            Relative::RewriteWithRoot { root, path } => urls::join_in_root(root, path, url, meter)?,
            Relative::Custom(evaluate) => {
                before_callback(meter)?;
                return Ok(compared(url, evaluate.0(url)));
            }
        };
        Ok(joined.map_or(UrlAnswer::Drop, |url| UrlAnswer::Replace(url.into())))
    }

    fn url_list(&self, value: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        meter.work(WORK_PER_PARSED_BYTE * value.len())?;
        let mut list = String::with_capacity(value.len());
        for url in value.split_ascii_whitespace() {
            let answer = self.rewrite(url, meter)?;
            let url = match &answer {
                UrlAnswer::Keep => url,
                UrlAnswer::Replace(other) => other,
                UrlAnswer::Drop => return Ok(UrlAnswer::Drop),
            };
            list.extend([if list.is_empty() { "" } else { " " }, url]);
            meter.check_output(list.len())?;
        }
        Ok(UrlAnswer::Replace(list))
    }

    fn source_set(&self, value: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        meter.work(WORK_PER_PARSED_BYTE * value.len())?;
        let mut set = String::with_capacity(value.len());
        for candidate in srcset::parse(value) {
            if !set.is_empty() {
                set.push_str(", ");
            }
            match self.rewrite(candidate.url, meter)? {
                UrlAnswer::Keep => set.push_str(candidate.url),
                UrlAnswer::Replace(url) => set.push_str(&url),
                UrlAnswer::Drop => return Ok(UrlAnswer::Drop),
            }
            candidate.append_size(&mut set);
            meter.check_output(set.len())?;
        }
        Ok(UrlAnswer::Replace(set))
    }

    fn style(
        &self,
        style: &str,
        properties: &NameSet<'_>,
        meter: &Meter<'_>,
    ) -> Result<String, Stop> {
        meter.work(WORK_PER_PARSED_BYTE * style.len())?;
        let (mut status, mut url_bytes) = (Ok(()), 0);
        let allows = |name: &str| properties.contains(name);
        let style = css::filter_properties(
            style,
            allows,
            |_, _, _| (),
            |url| {
                let answer = status.and_then(|()| self.url_in_style(url, meter));
                if let Ok(UrlAnswer::Replace(url)) = &answer {
                    url_bytes += url.len();
                }
                status = (answer.as_ref().map_err(|stop| *stop)).and(meter.check_output(url_bytes));
                answer.unwrap_or(UrlAnswer::Drop)
            },
        );
        status.map(|()| style)
    }

    /// Only in a style does ammonia write an absolute URL in its normal form.
    fn url_in_style(&self, url: &str, meter: &Meter<'_>) -> Result<UrlAnswer, Stop> {
        if urls::split_scheme(url).is_none() {
            return self.rewrite(url, meter);
        }
        // With no budget to refuse it, one path full of `..` would take minutes.
        let is_endless = meter.budget.host_steps().is_none()
            && urls::cost::path_steps(url, None) > PATH_STEPS_MAX;
        if is_endless || !self.rules.schemes.admit(url, meter)? {
            return Ok(UrlAnswer::Drop);
        }
        let parsed = urls::parse(url, None, meter)?;
        Ok(parsed.map_or(UrlAnswer::Drop, |url| UrlAnswer::Replace(url.into())))
    }
}

/// In SVG, and only there, the `href` of an animation names the element that it animates.
fn url_syntax(tag: &str, namespace: Namespace, attribute: &str) -> UrlSyntax {
    if ANIMATIONS.contains(&tag) && namespace == Namespace::Svg && attribute == "href" {
        return UrlSyntax::None;
    }
    UrlSyntax::of(tag, attribute)
}

/// On a MathML element a name can come twice, with two prefixes.
fn values_named<'l, 'v>(
    name: &'l str,
    attributes: &'l mut [KeptAttribute<'v>],
) -> impl Iterator<Item = &'l mut Cow<'v, str>> {
    (attributes.iter_mut())
        .filter(move |attribute| attribute.name == name)
        .map(|attribute| &mut attribute.value)
}

/// A callback's work cannot be counted, so it is timed.
fn before_callback(meter: &Meter<'_>) -> Result<(), Stop> {
    (meter.budget.cpu_time()).map_or(Ok(()), |_| meter.check_clock())
}

/// A callback's answer about `value`. Most give it back, and then it need not be copied.
fn compared(value: &str, answer: Option<Cow<'_, str>>) -> UrlAnswer {
    match answer {
        None => UrlAnswer::Drop,
        Some(same) if same == value => UrlAnswer::Keep,
        Some(other) => UrlAnswer::Replace(other.into_owned()),
    }
}

/// Returns whether the attribute stays.
fn assign(answer: UrlAnswer, attribute: &mut KeptAttribute<'_>) -> bool {
    match answer {
        UrlAnswer::Keep => {}
        UrlAnswer::Replace(value) => attribute.value = value.into(),
        UrlAnswer::Drop => return false,
    }
    true
}
