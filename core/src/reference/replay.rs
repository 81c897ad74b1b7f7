//! Takes ammonia's output through the same mends and the same gate as our own.
//!
//! Outside a frame, every `<` of it opens a tag and the next `>` ends that. ammonia writes an allowed
//! `iframe` whatever its source, with its content as it found it.

use fumehood_gate::{Rejection, unescape};

use crate::budget::Stop;
use crate::filter::{Gated, Mender};
use crate::policy::AttributeFilter;

pub(super) fn replay<'a>(
    mut html: &str,
    settings: &'a AttributeFilter<'a>,
    mender: &mut Mender<'a, Gated<'a>>,
) -> Result<(), Stop> {
    let mut open = Vec::new();
    while let Some((text, rest)) = html.split_once('<') {
        mender.text(text);
        let tag;
        (tag, html) = rest.split_once('>').ok_or(Rejection::Spelling)?;
        if tag.starts_with('/') {
            mender.close(open.pop().unwrap_or_default());
            continue;
        }
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        let rule = settings.rules.element_named(name, settings);
        let (mut kept, mut parts) = (Vec::new(), attributes.split('"'));
        while let (Some(name), Some(value)) = (parts.next(), parts.next()) {
            kept.push(rule.added(name.trim_matches([' ', '=']), unescape(value)));
        }
        let written = rule
            .is_complete(&kept)
            .then(|| mender.open_checked(rule, &kept));
        let written = written.transpose()?.unwrap_or_default();
        if name == "iframe" {
            html = &html[html.find("</iframe>").ok_or(Rejection::Spelling)?..];
        } else if name == "svg" {
            html = end_of_svg(html).ok_or(Rejection::Spelling)?;
        }
        if rule.shape.is_void() {
            mender.close(written);
        } else {
            open.push(written);
        }
    }
    mender.text(html);
    Ok(())
}

/// Skips the content of an `svg`. It is allowed only as the empty stand-in for a figure, but ammonia keeps
/// the text of any other.
fn end_of_svg(content: &str) -> Option<&str> {
    let mut depth = 0_isize;
    let mut tags = content.match_indices('<').map(|(at, _)| &content[at..]);
    tags.find(|tag| {
        depth += isize::from(tag.starts_with("<svg>") || tag.starts_with("<svg "));
        depth -= isize::from(tag.starts_with("</svg>"));
        depth < 0
    })
}
