//! Upper bounds on the size of shapes. Where a unit or a nested view makes one hard to tell, it is infinite.

use std::fmt::Write;

use fumehood_gate::svg::is_length;

use super::document::Node;

/// The attributes that give a simple shape its size.
const SIDES: &str = "height r rx ry width x1 x2 y1 y2";

/// Those in `text`, where `1-2.5.5` is three.
pub(super) fn numbers(mut text: &str) -> impl Iterator<Item = f32> {
    std::iter::from_fn(move || {
        text = &text[text.find(|next: char| next.is_ascii_digit() || "-.".contains(next))?..];
        let (mut has_point, mut last) = (false, b'e');
        let length = text.bytes().enumerate().position(|(at, byte)| {
            let belongs = match byte {
                b'.' => !std::mem::replace(&mut has_point, true),
                b'+' | b'-' => last | 0x20 == b'e',
                b'e' | b'E' => {
                    (text.as_bytes().get(at + 1)).is_some_and(|next| !next.is_ascii_alphabetic())
                }
                _ => byte.is_ascii_digit(),
            };
            last = byte;
            !belongs
        });
        let number;
        (number, text) = text.split_at(length.unwrap_or(text.len()));
        Some(number.parse().unwrap_or(f32::INFINITY))
    })
}

/// The sum of the lengths in `value`, in the units of the drawing.
pub(super) fn length(value: &str) -> f32 {
    if value
        .replace("px", "")
        .contains(|next: char| next == '%' || next.is_alphabetic())
    {
        return f32::INFINITY;
    }
    numbers(value).map(f32::abs).sum()
}

/// The length of the outline of `shape`, and how many numbers describe it.
pub(super) fn outline(shape: &Node<'_>) -> (f32, usize) {
    let sides = SIDES.split(' ').filter_map(|name| shape.get(name));
    let (mut whole, mut count) = (8.0 * sides.map(length).sum::<f32>(), 8);
    for path in ["d", "points"]
        .into_iter()
        .filter_map(|name| shape.get(name))
    {
        let has_only_points =
            !path.contains(|next: char| next.is_alphabetic() && !"CLMQZz".contains(next));
        let mut before = [None; 2];
        for number in numbers(path) {
            let from = before[count % 2].replace(number).unwrap_or(number);
            // The way back to the start is no longer than the way out.
            whole += if has_only_points {
                2.0 * (number - from).abs()
            } else {
                8.0 * number.abs()
            };
            count += 1;
        }
    }
    (if whole.is_nan() { f32::INFINITY } else { whole }, count)
}

/// `list` in a spelling that no browser takes for a mistake, and how much it enlarges at most.
pub(super) fn transform(list: &str) -> Option<(String, f32)> {
    let (mut written, mut scale) = (String::new(), 1.0);
    for step in list.split(')').filter(|step| !step.trim_ascii().is_empty()) {
        let (name, arguments) = step.split_once('(')?;
        let (name, arguments): (_, Vec<_>) = (
            name.trim_matches(|next: char| !next.is_alphabetic()),
            numbers(arguments).take(7).collect(),
        );
        scale *= match (name, &arguments[..]) {
            _ if !arguments.iter().all(|number| number.abs() < 1e9) => return None,
            ("translate", [_] | [_, _]) | ("rotate", [_] | [_, _, _]) => 1.0,
            ("scale", [_] | [_, _]) => arguments
                .iter()
                .map(|factor| factor.abs())
                .fold(0.0, f32::max),
            ("matrix", [a, b, c, d, _, _]) => a.hypot(*b).hypot(c.hypot(*d)),
            ("skewX" | "skewY", [degrees]) => 1.0 + slope(*degrees),
            _ => return None,
        };
        _ = write!(written, "{name}({}", arguments[0]);
        arguments[1..]
            .iter()
            .for_each(|number| _ = write!(written, " {number}"));
        written.push_str(") ");
    }
    Some((written, scale))
}

/// At least the magnitude of the tangent, and at most a quarter more: the Becker–Stark inequality. Unlike `tan`,
/// it is the same with every C library.
pub(super) fn slope(degrees: f32) -> f32 {
    let angle = degrees.abs() % 180.0;
    let angle = angle.min(180.0 - angle);
    angle.to_radians() * 90.0 * 90.0 / ((90.0 - angle) * (90.0 + angle))
}

/// For a length that every browser takes.
pub(super) fn pixels(length: &str) -> Option<f32> {
    let number = length.trim_end_matches(char::is_alphabetic);
    let unit = match &*length[number.len()..].to_ascii_lowercase() {
        "in" => 96.0,
        "cm" => 38.0,
        "em" => 16.0,
        "ex" => 8.0,
        "mm" => 3.8,
        "pt" => 4.0 / 3.0,
        _ => 1.0,
    };
    Some(number.parse::<f32>().ok().filter(|_| is_length(length))? * unit)
}
