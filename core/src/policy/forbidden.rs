//! What no policy may allow. The gate has the list of what is unsafe, and this says so in a policy's terms.

use fumehood_gate::{Banned, NameKind};

use super::PolicyOption;
use super::error::{ATTRIBUTES_MAX, PolicyError};
use super::foreign_names::SVG_NAMES;
use super::lists::{EVERY_TAG, Grant, Lists, is_the_gates};

pub(super) fn check(lists: &Lists) -> Result<(), PolicyError> {
    for tag in &lists.tags {
        let verdict = match &**tag {
            "iframe" => Err(Banned::Unsafe(
                "it is allowed by host, with `allow_frame_hosts`, or with `allow_any_frame`",
            )),
            _ if SVG_NAMES
                .split(' ')
                .chain(["foreignobject"])
                .any(|name| name == tag) =>
            {
                Err(Banned::Unsafe(
                    "SVG is allowed as a whole, with the option `InlineSvg`",
                ))
            }
            _ => NameKind::Tag.check(tag),
        };
        explain(NameKind::Tag, tag, verdict)?;
    }
    for ((tag, attribute), grant) in &lists.attributes {
        if tag != EVERY_TAG {
            check_spelling(NameKind::Tag, tag)?;
        }
        check_spelling(NameKind::Attribute, attribute)?;
        if matches!(grant, Grant::Whole | Grant::Values(_)) {
            check_attribute(tag, attribute)?;
        }
    }
    for (tag, attribute) in lists
        .forced
        .iter()
        .map(|forced| (&forced.tag, &forced.attribute))
    {
        check_spelling(NameKind::Tag, tag)?;
        check_attribute(tag, attribute)?;
        if is_the_gates(attribute) {
            let reason = "a frame's sandbox and a box's scope cannot be forced";
            explain(NameKind::Attribute, attribute, Err(Banned::Unsafe(reason)))?;
        }
    }
    for prefix in &lists.attribute_prefixes {
        check_name(NameKind::AttributePrefix, prefix)?;
    }
    for property in lists.style_properties.values().flatten() {
        check_name(NameKind::StyleProperty, property)?;
    }
    if lists.options.has(PolicyOption::StyledBox) {
        let listed = [
            &lists.classes,
            &lists.class_prefixes,
            &lists.style_properties,
        ];
        if let Some(name) = listed
            .into_iter()
            .flat_map(|by_tag| by_tag.values().flatten())
            .next()
        {
            return Err(PolicyError::InvalidValue {
                what: "class or style property",
                value: name.clone(),
                reason: "`StyledBox` keeps every class and has its own list of properties"
                    .to_owned(),
            });
        }
    }
    for scheme in &lists.schemes {
        check_name(NameKind::Scheme, scheme)?;
    }
    for host in &lists.frame_hosts {
        // Hosts are compared in their normal form, so any other spelling would match nothing.
        if host.contains('*')
            || !url::Host::parse(host).is_ok_and(|parsed| parsed.to_string() == *host)
        {
            return Err(PolicyError::InvalidName {
                what: "frame host",
                name: host.clone(),
            });
        }
    }
    let has_other_rel = lists.attributes_of("a").contains_key("rel")
        || lists.forced_of("a").any(|(name, _)| name == "rel");
    if lists.link_rel.is_some() && has_other_rel {
        return Err(PolicyError::RelConflict);
    }
    match lists
        .kept_tags()
        .find(|tag| lists.attributes_of(tag).len() > ATTRIBUTES_MAX)
    {
        Some(tag) => Err(PolicyError::TooManyAttributes {
            tag: tag.to_owned(),
        }),
        None => Ok(()),
    }
}

fn check_attribute(tag: &str, attribute: &str) -> Result<(), PolicyError> {
    let verdict = match attribute {
        "style" => Err(Banned::Unsafe(
            "it can cover the page and load URLs; allow some properties with `allow_style_properties`",
        )),
        _ => NameKind::check_attribute(tag, attribute),
    };
    explain(NameKind::Attribute, attribute, verdict)
}

fn check_name(kind: NameKind, name: &str) -> Result<(), PolicyError> {
    explain(kind, name, kind.check(name))
}

/// For a name that is not being allowed.
pub(super) fn check_spelling(kind: NameKind, name: &str) -> Result<(), PolicyError> {
    match kind.check(name) {
        Err(Banned::Unsafe(_)) => Ok(()),
        verdict => explain(kind, name, verdict),
    }
}

fn explain(kind: NameKind, name: &str, verdict: Result<(), Banned>) -> Result<(), PolicyError> {
    let what = match kind {
        NameKind::Tag => "tag",
        NameKind::Attribute => "attribute",
        NameKind::AttributePrefix => "attribute prefix",
        NameKind::StyleProperty => "style property",
        NameKind::Scheme => "URL scheme",
    };
    verdict.map_err(|banned| {
        let name = name.to_owned();
        match banned {
            Banned::Misspelled => PolicyError::InvalidName { what, name },
            Banned::Unsafe(reason) => PolicyError::Unsafe { what, name, reason },
        }
    })
}
