//! A start tag on its way through `transformTags`.

use std::borrow::Cow;

use fumehood_core::rewrite::{Attributes, Source, Spent, escape_value};

use super::rules::{Transform, call};

pub(super) struct StartTag<'t> {
    pub(super) name: Cow<'t, str>,
    pub(super) attributes: Attributes<'t>,
    /// Plain text in place of the element's own.
    pub(super) text: Option<String>,
}

impl<'t> StartTag<'t> {
    /// `key` is what `transformTags` has the transform under.
    pub(super) fn transform(
        &mut self,
        key: &str,
        by: &'t Transform,
        source: &Source<'_>,
    ) -> Result<(), Spent> {
        let Some(name) = &by.tag else {
            let arguments = flatten(&[key, &self.name], &self.attributes);
            let mut answer = call("transformTags", arguments, source)?.into_iter();
            self.name = answer.next().unwrap_or_default().into();
            // A text is marked by its first character, since an empty one is not the same as none.
            let text = answer.next().unwrap_or_default();
            self.text = text.get(1..).map(String::from).or(self.text.take());
            let pairs = std::iter::from_fn(|| Some((answer.next()?.into(), answer.next()?.into())));
            self.attributes = pairs.collect();
            return Ok(());
        };
        self.name = name.into();
        if !by.merges {
            self.attributes.clear();
        }
        for (name, value) in &by.attributes {
            source.pay(20 + 4 * self.attributes.len())?;
            match self.attributes.iter_mut().find(|(other, _)| other == name) {
                Some((_, old)) => *old = value.into(),
                None => self.attributes.push((name.into(), value.into())),
            }
        }
        Ok(())
    }

    /// All but the `>`. An empty attribute that `is_bare` is written as its name alone.
    pub(super) fn write(&self, markup: &mut String, is_bare: impl Fn(&str) -> bool) {
        markup.push('<');
        push_name(&self.name, markup);
        for (name, value) in &self.attributes {
            markup.push(' ');
            push_name(name, markup);
            if value.is_empty() && is_bare(name) {
                continue;
            }
            markup.push_str("=\"");
            escape_value(value, markup);
            markup.push('"');
        }
    }
}

/// A copy of unknown length is a call out of WebAssembly, which takes longer than a few characters do.
#[inline(always)]
pub(super) fn push_name(name: &str, markup: &mut String) {
    name.chars().for_each(|character| markup.push(character));
}

/// `first`, and then each attribute's name and value.
pub(super) fn flatten(first: &[&str], attributes: &Attributes<'_>) -> Vec<String> {
    let pairs = attributes.iter().flat_map(|(name, value)| [&**name, value]);
    first
        .iter()
        .copied()
        .chain(pairs)
        .map(String::from)
        .collect()
}
