//! Attribute checks, in the order that ammonia makes them: its allow-list, its URL check, the link
//! `rel`, and then the policy's attribute function if the policy has one.

use std::borrow::Cow;

use super::output::Output;
use super::{Decline, Halt};
use crate::markup::{Attribute, Kind, Namespace, Spelling, StartTag, escape_attribute};
use crate::meter::Meter;
use crate::policy::urls::{self, Schemes};
use crate::policy::{AttributeRule, Check, Vetter, srcset};

/// Writes what stays of the attributes of an allowed element.
#[inline(never)]
pub(super) fn write_attributes(
    tag: &StartTag<'_, '_>,
    vetter: &Vetter<'_>,
    meter: &mut Meter<'_>,
    output: &mut Output<'_>,
) -> Result<(), Halt> {
    let is_prefixed = |attribute: &Attribute<'_>| attribute.name.as_str().contains(':');
    if tag.namespace != Namespace::Html && tag.attributes.iter().any(is_prefixed) {
        return Err(Decline::PrefixedAttribute.into());
    }
    let rel = vetter
        .rules
        .link_rel
        .as_ref()
        .filter(|_| tag.element.kind == Kind::Link);
    if vetter.rules.has_attribute_function {
        return write_vetted(tag, rel.map(|rel| &*rel.markup), vetter, meter, output);
    }
    for (rule, attribute) in tag.element.allowed(tag.attributes) {
        let value = attribute.value();
        if ammonia_keeps(rule, &value, vetter, meter)? {
            output.write_literal(&rule.opener);
            match attribute.spelling {
                Spelling::Plain => output.write(&value),
                Spelling::Decoded | Spelling::Source => {
                    escape_attribute(&value, |piece| output.write(piece));
                }
            }
            output.write_known("\"");
        }
    }
    if let Some(rel) = rel {
        output.write_known(&rel.markup);
    }
    Ok(())
}

#[inline(always)]
fn ammonia_keeps(
    rule: &AttributeRule,
    value: &str,
    vetter: &Vetter<'_>,
    meter: &mut Meter<'_>,
) -> Result<bool, Halt> {
    let schemes = &vetter.rules.schemes;
    match rule.check {
        Check::Url(_) if rule.is_url_to_ammonia => keeps_url(value, schemes, meter),
        Check::SourceSet(_) => keeps_source_set(value, schemes, meter),
        _ => Ok(true),
    }
}

#[inline(always)]
fn keeps_url(url: &str, schemes: &Schemes, meter: &mut Meter<'_>) -> Result<bool, Halt> {
    if let Some(verdict) = schemes.admits_at_a_glance(url) {
        return Ok(verdict);
    }
    meter.spend_host_steps(urls::host_steps(url))?;
    Ok(schemes.admits(url))
}

fn keeps_source_set(value: &str, schemes: &Schemes, meter: &mut Meter<'_>) -> Result<bool, Halt> {
    for candidate in srcset::parse(value) {
        if !keeps_url(candidate.ok_or(Decline::OddSourceSet)?.url, schemes, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}

enum Kept<'a> {
    Attribute(&'a AttributeRule, Cow<'a, str>),
    Rel(&'a str),
    Dropped,
}

fn write_vetted(
    tag: &StartTag<'_, '_>,
    rel: Option<&str>,
    vetter: &Vetter<'_>,
    meter: &mut Meter<'_>,
    output: &mut Output<'_>,
) -> Result<(), Halt> {
    if tag
        .element
        .forced
        .iter()
        .any(|(name, _)| tag.get(name).is_none())
    {
        return Err(Decline::MissingForcedAttribute.into());
    }
    let mut kept = Vec::new();
    for (rule, attribute) in tag.element.allowed(tag.attributes) {
        let value = attribute.value();
        if ammonia_keeps(rule, &value, vetter, meter)? {
            let verdict = vetter.vet_within_budget(rule.check, value, meter)?;
            kept.push(verdict.map_or(Kept::Dropped, |value| Kept::Attribute(rule, value)));
        }
    }
    kept.extend(rel.map(Kept::Rel));
    // ammonia fills each gap with the last attribute, so a dropped one changes the order.
    for index in (0..kept.len()).rev() {
        if let Kept::Dropped = kept[index] {
            kept.swap_remove(index);
        }
    }
    for attribute in kept {
        match attribute {
            Kept::Attribute(rule, value) => {
                output.write_literal(&rule.opener);
                escape_attribute(&value, |piece| output.write(piece));
                output.write_known("\"");
            }
            Kept::Rel(markup) => output.write_known(markup),
            Kept::Dropped => {}
        }
    }
    Ok(meter.check_output(output.len())?)
}
