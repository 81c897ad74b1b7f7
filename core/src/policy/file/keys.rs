//! What each key of a file means.

use super::node::{Entry, Mistake, Node, Value};
use super::steps::Steps;
use crate::policy::{Policy, PolicyBuilder, PolicyOption, RelativeUrls};

type Preset = fn() -> Policy;

pub(super) const PRESETS: &[(&str, Preset)] = &[
    ("default", Policy::default),
    ("empty", Policy::empty),
    ("article", Policy::article),
    ("mail", Policy::mail),
    ("broad", Policy::broad),
];

/// What a key's value looks like, and the builder's method for each part of it.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    Preset,
    Switch(fn(PolicyBuilder, bool) -> PolicyBuilder),
    TextOrOff(fn(PolicyBuilder, Option<&str>) -> PolicyBuilder),
    Names(WithName),
    /// The first call empties the list.
    AllNames(fn(PolicyBuilder) -> PolicyBuilder, WithName),
    Tags(fn(PolicyBuilder, &[&str]) -> PolicyBuilder),
    NamesByTag(fn(PolicyBuilder, &str, &[&str]) -> PolicyBuilder),
    AllAttributesByTag,
    AllowedValues,
    ForcedValues,
    RelativeUrls,
    Proxy,
    Options(fn(PolicyBuilder, [PolicyOption; 1]) -> PolicyBuilder),
}

type WithName = fn(PolicyBuilder, &str) -> PolicyBuilder;

const NONE: [&str; 0] = [];

/// In the order in which they apply, whatever their order in the file: replace, add, remove.
#[rustfmt::skip]
pub(super) const KEYS: &[(&str, Shape)] = &[
    ("preset", Shape::Preset),
    ("use_context", Shape::Switch(use_context)),
    ("id_prefix", Shape::TextOrOff(PolicyBuilder::id_prefix)),
    ("link_rel", Shape::TextOrOff(PolicyBuilder::link_rel)),
    ("relative_urls", Shape::RelativeUrls),
    ("proxy", Shape::Proxy),
    ("set_tags", Shape::AllNames(|b| b.set_tags(NONE), |b, name| b.allow_tags([name]))),
    ("set_url_schemes", Shape::AllNames(|b| b.set_url_schemes(NONE), |b, name| b.allow_url_schemes([name]))),
    ("allow_url_schemes", Shape::Names(|b, name| b.allow_url_schemes([name]))),
    ("enable", Shape::Options(PolicyBuilder::enable)),
    ("disable", Shape::Options(PolicyBuilder::disable)),
    ("remove_url_schemes", Shape::Names(|b, name| b.remove_url_schemes([name]))),
    ("set_unlinked_tags", Shape::Tags(|b, names| b.set_unlinked_tags(names))),
    ("allow_tags", Shape::Names(|b, name| b.allow_tags([name]))),
    ("allow_frame_hosts", Shape::Names(|b, name| b.allow_frame_hosts([name]))),
    ("allow_any_frame", Shape::Switch(PolicyBuilder::allow_any_frame)),
    ("remove_tags", Shape::Names(|b, name| b.remove_tags([name]))),
    ("set_dropped_tags", Shape::AllNames(|b| b.set_dropped_tags(NONE), |b, name| b.drop_tags([name]))),
    ("drop_tags", Shape::Names(|b, name| b.drop_tags([name]))),
    ("clear_attributes", Shape::Switch(|b, is_on| if is_on { b.clear_attributes() } else { b })),
    ("set_attributes", Shape::AllAttributesByTag),
    ("allow_global_attributes", Shape::Names(|b, name| b.allow_global_attributes([name]))),
    ("allow_attributes", Shape::NamesByTag(|b, tag, names| b.allow_attributes(tag, names))),
    ("allow_attribute_prefixes", Shape::Names(|b, name| b.allow_attribute_prefixes([name]))),
    ("allow_attribute_values", Shape::AllowedValues),
    ("allow_classes", Shape::NamesByTag(|b, tag, names| b.allow_classes(tag, names))),
    ("allow_class_prefixes", Shape::NamesByTag(|b, tag, names| b.allow_class_prefixes(tag, names))),
    ("allow_style_properties", Shape::NamesByTag(|b, tag, names| b.allow_style_properties(tag, names))),
    ("remove_global_attributes", Shape::Names(|b, name| b.remove_global_attributes([name]))),
    ("remove_attributes", Shape::NamesByTag(|b, tag, names| b.remove_attributes(tag, names))),
    ("force_attribute", Shape::ForcedValues),
];

pub(super) fn policy(root: &Node) -> Result<Policy, Mistake> {
    let mut values = [None; KEYS.len()];
    for Entry { key, value, .. } in root.table("a policy's settings")? {
        let index = choose(key, "key", KEYS.iter().map(|(name, _)| name).zip(0..))?;
        if Option::replace(&mut values[index], value).is_some() {
            return Err(key.mistake("it is given twice").under(KEYS[index].0));
        }
    }
    let (mut preset, mut steps) = (Policy::default(), Steps::default());
    for (&(key, shape), value) in KEYS.iter().zip(values) {
        let Some(value) = value else { continue };
        steps.key = key;
        (shape.read(value, &mut preset, &mut steps)).map_err(|mistake| mistake.under(key))?;
    }
    steps.build(&preset)
}

impl Shape {
    fn read<'n>(
        self,
        node: &'n Node,
        preset: &mut Policy,
        steps: &mut Steps<'n>,
    ) -> Result<(), Mistake> {
        match self {
            Self::Preset => *preset = choose(node, "preset", PRESETS.iter().copied())?(),
            Self::Switch(call) => {
                let is_on = node.switch()?;
                steps.add(node, move |builder| call(builder, is_on))?;
            }
            Self::TextOrOff(call) => {
                let text = node.text_or_off()?;
                // With a pasted no-break space, `noopener noreferrer` would be one unknown word.
                if let Some(odd) = text.and_then(|text| text.chars().find(|c| !c.is_ascii())) {
                    return Err(node.mistake(format_args!("U+{:04X} is not ASCII", u32::from(odd))));
                }
                steps.add(node, move |builder| call(builder, text))?;
            }
            Self::Names(call) => add_names(steps, "*", node, call)?,
            Self::AllNames(clear, call) => {
                steps.add(node, clear)?;
                add_names(steps, "*", node, call)?;
            }
            Self::Tags(call) => {
                let tags = texts(node)?;
                steps.add(node, move |builder| call(builder, &tags))?;
            }
            Self::NamesByTag(call) => {
                for Entry {
                    name: tag, value, ..
                } in named_entries(node, "tags")?
                {
                    if value.list()?.is_empty() {
                        steps.add_for_tag(tag, value, move |builder| call(builder, tag, &[]))?;
                    }
                    add_names(steps, tag, value, move |builder, name| {
                        call(builder, tag, &[name])
                    })?;
                }
            }
            Self::AllAttributesByTag => {
                for Entry {
                    name: tag, value, ..
                } in named_entries(node, "tags")?
                {
                    let names = texts(value)?;
                    steps.add_for_tag(tag, value, move |builder| {
                        builder.set_attributes(tag, &names)
                    })?;
                }
            }
            Self::AllowedValues => {
                for (tag, Entry { name, key, value }) in by_tag_and_attribute(node)? {
                    let values = texts(value)?;
                    steps.add_for_tag(tag, key, move |builder| {
                        builder.allow_attribute_values(tag, name, &values)
                    })?;
                }
            }
            Self::ForcedValues => {
                for (tag, Entry { name, key, value }) in by_tag_and_attribute(node)? {
                    let value = value.text_or_off()?;
                    steps.add_for_tag(tag, key, move |builder| {
                        builder.force_attribute(tag, name, value)
                    })?;
                }
            }
            Self::RelativeUrls => {
                let treatment = relative_urls(node)?;
                steps.add(node, move |builder| {
                    builder.relative_urls(treatment.clone())
                })?;
            }
            Self::Proxy => {
                let [Some(url), Some(key)] = parts(node, ["url", "key"])? else {
                    return Err(node.mistake("expected a table with `url` and `key`"));
                };
                steps.add(node, move |builder| builder.proxy(url, key))?;
            }
            Self::Options(call) => {
                for item in node.list()? {
                    let options = PolicyOption::ALL
                        .iter()
                        .map(|&option| (format!("{option:?}"), option));
                    let option = choose(item, "option", options)?;
                    steps.add(item, move |builder| call(builder, [option]))?;
                }
            }
        }
        Ok(())
    }
}

/// One step for each name, so that a mistake has the line of its name.
fn add_names<'n>(
    steps: &mut Steps<'n>,
    tag: &str,
    list: &'n Node,
    call: impl Fn(PolicyBuilder, &str) -> PolicyBuilder + Copy + 'n,
) -> Result<(), Mistake> {
    list.list()?.iter().try_for_each(|item| {
        let name = item.text()?;
        steps.add_for_tag(tag, item, move |builder| call(builder, name))
    })
}

fn texts(list: &Node) -> Result<Vec<&str>, Mistake> {
    list.list()?.iter().map(Node::text).collect()
}

/// In TOML, a setting that is written below a `[table]` lands in that table.
fn named_entries<'n>(node: &'n Node, of_what: &str) -> Result<Vec<Entry<'n>>, Mistake> {
    let entries = node.table(of_what)?;
    // `proxy` is a table with a header of its own, and so here it is a tag or an attribute.
    let settings = || {
        KEYS.iter()
            .filter(|(_, shape)| !matches!(shape, Shape::Proxy))
    };
    let is_setting = |name: &str| settings().any(|(key, _)| key.eq_ignore_ascii_case(name));
    match entries.iter().find(|entry| is_setting(entry.name)) {
        Some(Entry { name, key, .. }) => Err(key.mistake(format_args!(
            "`{name}` is a setting of its own; move it above the first [table]"
        ))),
        None => Ok(entries),
    }
}

fn by_tag_and_attribute(node: &Node) -> Result<Vec<(&str, Entry<'_>)>, Mistake> {
    let mut entries = Vec::new();
    for tag in named_entries(node, "tags")? {
        let attributes = named_entries(tag.value, "attributes")?;
        entries.extend(
            attributes
                .into_iter()
                .map(|attribute| (tag.name, attribute)),
        );
    }
    Ok(entries)
}

fn use_context(builder: PolicyBuilder, is_on: bool) -> PolicyBuilder {
    if is_on {
        builder.use_context()
    } else {
        builder.id_prefix(None)
    }
}

fn relative_urls(node: &Node) -> Result<RelativeUrls, Mistake> {
    let expected = || {
        node.mistake(r#"expected "keep", "deny", "context", a table with `base`, or one with `root` and `path`"#)
    };
    if !matches!(node.value, Value::Table(_)) {
        let words = [
            ("keep", RelativeUrls::Keep),
            ("deny", RelativeUrls::Deny),
            ("context", RelativeUrls::Context),
        ];
        return choose(node, "word", words).map_err(|_| expected());
    }
    match parts(node, ["base", "root", "path"])?.map(|part| part.map(str::to_owned)) {
        [Some(base), None, None] => Ok(RelativeUrls::Base(base)),
        [None, Some(root), Some(path)] => Ok(RelativeUrls::Root { root, path }),
        _ => Err(expected()),
    }
}

/// The texts of a table that may have these keys.
fn parts<'n, const N: usize>(
    node: &'n Node,
    keys: [&str; N],
) -> Result<[Option<&'n str>; N], Mistake> {
    let mut parts = [None; N];
    for Entry { key, value, .. } in named_entries(node, &format!("`{}`", keys.join("`, `")))? {
        let index: usize = choose(key, "key", keys.into_iter().zip(0..))?;
        parts[index] = Some(value.text()?);
    }
    Ok(parts)
}

/// The choice that `node` names. `TextAlign`, `text_align` and `text-align` are one name.
fn choose<T>(
    node: &Node,
    what: &str,
    choices: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Result<T, Mistake> {
    let fold = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
    let written = node.text()?;
    let (wanted, mut names) = (fold(written), Vec::new());
    for (name, choice) in choices {
        if fold(name.as_ref()) == wanted {
            return Ok(choice);
        }
        names.push(name.as_ref().to_owned());
    }
    names.sort_unstable();
    Err(node.mistake(format_args!(
        "unknown {what} `{written}`; expected one of {}",
        names.join(", ")
    )))
}
