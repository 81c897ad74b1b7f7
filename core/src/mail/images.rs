//! What the stated size of an image says about it.

use fumehood_gate::escape_value;

use crate::budget::{Budget, Meter};
use crate::css::{Value, winners};
use crate::html::StartTag;
use crate::policy::urls;
use crate::text::hides;

/// No reader could make out a picture with no side over this.
const TRACKER_MAX_PIXELS: f32 = 3.0;
/// A narrower one fits any box.
const WIDE_MIN_PIXELS: f32 = 240.0;

pub(super) enum Image {
    /// A remote one that is there only to be fetched.
    Tracker,
    /// One with a fixed height, which a narrow box would squeeze.
    Wide {
        width: f32,
        height: f32,
    },
    Other,
}

pub(super) fn kind(image: &StartTag<'_>) -> Image {
    const PROPERTIES: [&str; 2] = ["width", "height"];
    let style = image.get("style").unwrap_or_default();
    let [width, height] = winners(&style, |found| {
        PROPERTIES.iter().position(|name| found.name == *name)
    });
    // A side that is not in pixels, such as `100%`, may be any length. One that is `auto` follows the other.
    let side = |styled: Option<Value<'_>>, name| {
        let pixels = match styled {
            Some(value) if value.has_keyword("auto") => return None,
            Some(value) => value.pixels(),
            None => Value::new(&image.get(name)?).pixels(),
        };
        Some(pixels.unwrap_or(f32::INFINITY))
    };
    let sides = [side(width, "width"), side(height, "height")];
    let longest = sides.into_iter().flatten().reduce(f32::max);
    // With a class, a sheet may show it on a phone.
    let is_never_shown =
        || (image.get("hidden").is_some() || hides(&style)) && image.get("class").is_none();
    let is_unseen = longest.is_some_and(|side| side <= TRACKER_MAX_PIXELS) || is_never_shown();
    match sides {
        _ if is_unseen && is_remote(image) => Image::Tracker,
        [Some(width), Some(height)]
            if width >= WIDE_MIN_PIXELS && height > 0.0 && (width + height).is_finite() =>
        {
            Image::Wide { width, height }
        }
        _ => Image::Other,
    }
}

/// For `fumehood-mail`, whose pictures the filter does not see: whether one declares far more pixels
/// than its bytes could describe.
#[must_use]
pub fn is_inflated_image(base64: &str) -> bool {
    let url = ["data:image/png;base64,", base64].concat();
    let meter = Meter::new(&Budget::UNLIMITED, 0);
    urls::inline_image::is_inflated(&url, &meter).unwrap_or(true)
}

fn is_remote(image: &StartTag<'_>) -> bool {
    let url = image.get("src").unwrap_or_default();
    image.get("srcset").is_some()
        || urls::split_scheme(&url).is_none_or(|(scheme, _)| !matches!(&*scheme, "cid" | "data"))
}

/// The `style` of `image`, escaped, with which its height follows its width.
pub(super) fn keeping_shape(image: &StartTag<'_>, width: f32, height: f32) -> String {
    let mut style = String::new();
    escape_value(&image.get("style").unwrap_or_default(), &mut style);
    format!("{style};height:auto;aspect-ratio:{width}/{height}")
}
