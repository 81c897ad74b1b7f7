//! Turns declarations into attributes, so that a figure needs no CSS.

use fumehood_gate::svg::{PRESENTATION, is_length, is_plain};

use super::document::Node;
use super::geometry::transform;
use crate::budget::{Meter, Stop};
use crate::css::declarations;

const WORK_PER_BYTE: usize = 48;

/// `name` as `list` spells it.
pub(super) fn listed(list: &'static str, name: &str) -> Option<&'static str> {
    list.split(' ').find(|own| own.eq_ignore_ascii_case(name))
}

pub(super) fn set_style(node: &mut Node<'_>, style: &str, meter: &Meter<'_>) -> Result<(), Stop> {
    meter.work_per_byte(WORK_PER_BYTE, style.len())?;
    meter.add_tree_bytes(4 * style.len())?;
    let others = if node.parent.is_none() {
        "display height vertical-align width"
    } else {
        "display transform"
    };
    for declaration in declarations(style) {
        let value = without_choices(declaration.value.text().trim_ascii());
        if declaration.name == "font" {
            set_font(node, value);
        } else if let Some(name) =
            listed(PRESENTATION, &declaration.name).or(listed(others, &declaration.name))
        {
            // A style that cannot stay, such as `height:auto`, leaves the attribute its say.
            let stays = match name {
                "height" | "width" => is_length(value),
                "transform" => transform(value).is_some(),
                _ => is_plain(value) || value.starts_with("url("),
            };
            if stays {
                node.set(name, value.to_owned().into());
            }
        }
    }
    Ok(())
}

/// The colour for a light page, or what a variable falls back on.
fn without_choices(value: &str) -> &str {
    let Some((function, arguments)) = value.strip_suffix(')').and_then(|it| it.split_once('('))
    else {
        return value;
    };
    let mut depth = 0_isize;
    let both = arguments.split_once(|next| {
        depth += isize::from(next == '(') - isize::from(next == ')');
        next == ',' && depth == 0
    });
    match (function, both) {
        ("light-dark", Some((chosen, _))) | ("var", Some((_, chosen))) => chosen.trim_ascii(),
        _ => value,
    }
}

/// For such as `italic 700 10px/1.2 'DejaVu Sans'`.
fn set_font(node: &mut Node<'_>, mut rest: &str) {
    while let Some((word, after)) = rest.trim_ascii_start().split_once(' ') {
        let name = match word {
            "italic" | "oblique" => "font-style",
            _ if word == "bold" || word.parse::<u16>().is_ok() => "font-weight",
            _ if word.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
                node.set(
                    "font-size",
                    word.split('/').take(1).collect::<String>().into(),
                );
                return node.set("font-family", after.to_owned().into());
            }
            _ => "",
        };
        if !name.is_empty() {
            node.set(name, word.to_owned().into());
        }
        rest = after;
    }
}
