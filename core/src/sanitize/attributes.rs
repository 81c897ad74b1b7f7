//! Writes the start tag of an allowed element. Its attributes go through ammonia's steps, in ammonia's
//! order: the allow-list and the URL check, the forced values, the link `rel`, and then the policy's
//! changes to each value.

use std::borrow::Cow;
use std::cell::Cell;

use super::output::Output;
use crate::budget::{Meter, Stop};
use crate::html::{Attribute, Namespace, Spelling, StartTag, escape_attribute, escaped_value_end};
use crate::policy::{ElementRule, KeptAttribute, Origin, Rules, Settings, UrlSyntax, srcset};

/// A value that is parsed costs this many times one that is only copied (`reopened-link`).
const PARSED_VALUE_FACTOR: usize = 8;

pub(super) struct AttributeWriter<'a> {
    pub(super) rules: &'a Rules,
    pub(super) settings: &'a dyn Settings,
    pub(super) meter: &'a Meter<'a>,
    /// The [place](crate::html::Attribute::place) of the URL that failed last on a copy of a link, so
    /// that the next copy need not read it.
    failed_url: Cell<Option<usize>>,
}

impl<'a> AttributeWriter<'a> {
    pub(super) fn new(rules: &'a Rules, settings: &'a dyn Settings, meter: &'a Meter<'a>) -> Self {
        Self {
            rules,
            settings,
            meter,
            failed_url: Cell::new(None),
        }
    }

    /// For an HTML element. Where the policy changes no value, each is written as soon as it passes.
    #[inline(never)]
    pub(super) fn write<'i>(
        &self,
        tag: &StartTag<'_>,
        element: &'a ElementRule,
        output: &mut impl Output<'i>,
    ) -> Result<(), Stop> {
        if tag.is_copy || (element.has_changes && !element.may_skip_changes) {
            return self.check_and_write(tag, element, output);
        }
        let before = output.mark();
        output.write_literal(&element.opener);
        for attribute in tag.attributes {
            let Some(rule) = element.rule_for(attribute.name) else {
                continue;
            };
            if !rule.is_plain_text() {
                let value = attribute.value();
                if !element.has_changes {
                    if !self.passes_url_check(rule.syntax, &value)? {
                        continue;
                    }
                } else if !self.settings.is_final(element, rule, &value) {
                    output.take_back(before);
                    return self.check_and_write(tag, element, output);
                }
            }
            output.write_literal(&rule.opener);
            match attribute.spelling {
                Spelling::Plain => output.write(attribute.text),
                Spelling::Source => write_respelled(attribute, output),
            }
            output.write_known("\"");
        }
        if let Some(rel) = &element.link_rel {
            output.write_literal(&rel.markup);
        }
        output.write_known(">");
        self.meter.check_output(output.len())
    }

    #[inline(never)]
    fn check_and_write<'i>(
        &self,
        tag: &StartTag<'_>,
        element: &'a ElementRule,
        output: &mut impl Output<'i>,
    ) -> Result<(), Stop> {
        self.write_checked(element, &self.check(tag, element)?, output)
    }

    /// The attributes to write, with their final values and in their final order.
    pub(super) fn check<'t>(
        &self,
        tag: &StartTag<'t>,
        element: &'t ElementRule,
    ) -> Result<Vec<KeptAttribute<'t>>, Stop> {
        let mut kept = self.allowed(tag, element)?;
        element.add_forced(&mut kept);
        if element.has_changes {
            self.settings.change(element, &mut kept, self.meter)?;
        }
        Ok(kept)
    }

    fn allowed<'t>(
        &self,
        tag: &StartTag<'t>,
        element: &'t ElementRule,
    ) -> Result<Vec<KeptAttribute<'t>>, Stop> {
        let mut kept = Vec::with_capacity(tag.attributes.len().min(8) + 1);
        for attribute in tag.attributes {
            let (prefix, name, rule) = if tag.namespace != Namespace::Html {
                let (prefix, name) = attribute.foreign_name();
                let rule = element.attribute(&name);
                (prefix, name, rule)
            } else if let Some(rule) = element.rule_for(attribute.name) {
                ("", Cow::Borrowed(&*rule.name), Some(rule))
            } else if self.rules.has_attribute_prefixes() {
                ("", attribute.name.normalized(), None)
            } else {
                continue;
            };
            if tag.is_copy {
                self.meter.add_copied_bytes(name.len())?;
            }
            let has_prefix = self.rules.has_allowed_prefix(&name);
            let syntax = match rule {
                Some(rule) => rule.syntax,
                None if has_prefix => UrlSyntax::of(&element.name, &name),
                None => continue,
            };
            if tag.is_copy {
                if self.failed_url.get() == Some(attribute.place()) {
                    continue;
                }
                let is_parsed = rule.is_none_or(|rule| !rule.is_plain_text());
                let factor = if is_parsed { PARSED_VALUE_FACTOR } else { 1 };
                self.meter
                    .add_copied_bytes(attribute.text.len().saturating_mul(factor))?;
            }
            let value = attribute.value();
            if !(has_prefix || rule.is_some_and(|rule| rule.allows_value(&value))) {
                continue;
            }
            if self.passes_url_check(syntax, &value)? {
                kept.push(KeptAttribute {
                    prefix,
                    name,
                    value,
                    rule,
                    origin: Origin::Author,
                });
            } else if tag.is_copy {
                self.failed_url.set(Some(attribute.place()));
            }
        }
        Ok(kept)
    }

    pub(super) fn write_checked<'i>(
        &self,
        element: &ElementRule,
        attributes: &[KeptAttribute<'_>],
        output: &mut impl Output<'i>,
    ) -> Result<(), Stop> {
        output.write_literal(&element.opener);
        for attribute in attributes {
            match attribute.rule {
                Some(rule) if attribute.prefix.is_empty() => output.write_literal(&rule.opener),
                _ => {
                    for piece in [" ", attribute.prefix, &attribute.name, "=\""] {
                        output.write_known(piece);
                    }
                }
            }
            escape_attribute(&attribute.value, |piece| output.write(piece));
            output.write_known("\"");
        }
        output.write_known(">");
        self.meter.check_output(output.len())
    }

    #[inline(always)]
    fn passes_url_check(&self, syntax: UrlSyntax, value: &str) -> Result<bool, Stop> {
        match syntax {
            UrlSyntax::None => Ok(true),
            UrlSyntax::Single => self.rules.schemes.admit(value, self.meter),
            UrlSyntax::SourceSet => self.passes_source_set_check(value),
        }
    }

    #[inline(never)]
    fn passes_source_set_check(&self, value: &str) -> Result<bool, Stop> {
        for candidate in srcset::parse(value) {
            if !self.rules.schemes.admit(candidate.url, self.meter)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[inline(never)]
fn write_respelled<'i>(attribute: &Attribute<'_>, output: &mut impl Output<'i>) {
    if escaped_value_end(attribute.text.as_bytes()) == attribute.text.len() {
        output.write(attribute.text);
    } else {
        escape_attribute(&attribute.value(), |piece| output.write(piece));
    }
}
