//! The picture that can stand for a body in a list.

use std::borrow::Cow;

use super::characters::is_emoji;
use super::pieces::{Piece, Pieces, WrittenTag};

/// An image that states less than this on either side is an icon, a rule or a counter.
const SIDE_MIN_PIXELS: u32 = 50;
/// An image that states this much on a side is a picture, whatever its URL says.
const SURE_SIDE_PIXELS: u32 = 200;

/// The names of hosts, folders and files that hold a site's furniture.
#[rustfmt::skip]
const FURNITURE: &[&str] = &[
    "1x1", "ads", "avatar", "avatars", "badge", "badges", "beacon", "blank", "button", "buttons",
    "emoji", "emojis", "emoticon", "emoticons", "facebook", "favicon", "feedblitz", "feedburner",
    "feedsportal", "gravatar", "icon", "icons", "pheedo", "pixel", "plugins", "shields", "smilies",
    "spacer", "stat", "stats", "tracker", "tracking", "twitter",
];

/// A body's first real picture. See [`SanitizedHtml::lead_image`](crate::SanitizedHtml::lead_image).
///
/// Its URL has passed the policy and its hook. The URL and the `alt` are plain text, so a page has to
/// escape them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeadImage {
    url: String,
    alt: String,
    width: Option<u32>,
    height: Option<u32>,
}

impl LeadImage {
    /// Where it loads from. It is relative if the body was cleaned with no base.
    #[must_use]
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Its description, which may be empty.
    #[must_use]
    pub fn alt(&self) -> &str {
        &self.alt
    }

    /// Its width in pixels, if the markup states it.
    #[must_use]
    pub fn width(&self) -> Option<u32> {
        self.width
    }

    /// Its height in pixels, if the markup states it.
    #[must_use]
    pub fn height(&self) -> Option<u32> {
        self.height
    }

    fn of(tag: WrittenTag<'_>) -> Option<Self> {
        let url = match tag.name {
            "img" => (tag.get("src").filter(|url| !url.trim().is_empty()))
                .or_else(|| first_candidate(&tag.get("srcset")?).map(Cow::Owned)),
            "video" => tag.get("poster"),
            _ => None,
        }?;
        let pixels = |side| {
            let is_relative = tag.get(side)?.contains('%');
            u32::try_from(tag.integer(side).filter(|_| !is_relative)?).ok()
        };
        Some(Self {
            url: url.trim().to_owned(),
            alt: tag.get("alt").unwrap_or_default().trim().to_owned(),
            width: pixels("width"),
            height: pixels("height"),
        })
    }

    fn is_picture(&self) -> bool {
        let sides = || [self.width, self.height].into_iter().flatten();
        can_load(&self.url)
            && !is_emoji(&self.alt)
            && sides().all(|pixels| pixels >= SIDE_MIN_PIXELS)
            && (sides().any(|pixels| pixels >= SURE_SIDE_PIXELS) || !is_furniture(&self.url))
    }
}

pub(crate) fn lead_image(html: &str) -> Option<LeadImage> {
    let mut images = Pieces::new(html).tags().filter_map(|piece| match piece {
        Piece::Start(tag) => LeadImage::of(tag),
        Piece::End(_) | Piece::Character(_) => None,
    });
    images.find(LeadImage::is_picture)
}

fn first_candidate(srcset: &str) -> Option<String> {
    let url = srcset.split_ascii_whitespace().next()?;
    Some(url.trim_end_matches(',').to_owned())
}

/// A policy may allow schemes for links, such as `mailto:`, from which no image loads.
fn can_load(url: &str) -> bool {
    let start = url.split(['/', '?', '#']).next().unwrap_or(url);
    match start.split_once(':') {
        Some((scheme, _)) => {
            (["http", "https", "data"].iter()).any(|known| known.eq_ignore_ascii_case(scheme))
        }
        None => !url.is_empty() && !url.starts_with('#'),
    }
}

/// `/icons/rss.png` and `stats.example.net` are, but `/pixel-art-in-1985.png` is not.
fn is_furniture(url: &str) -> bool {
    /// Fewer bytes than this hold a placeholder.
    const INLINE_MIN_BYTES: usize = 512;
    if url.starts_with("data:") {
        return url.len() < INLINE_MIN_BYTES;
    }
    let address = url.split(['?', '#']).next().unwrap_or(url);
    (address.split(['/', '.']))
        .any(|name| (FURNITURE.iter()).any(|known| known.eq_ignore_ascii_case(name)))
}
