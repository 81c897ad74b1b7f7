//! Reads sanitized markup: its plain text, where to cut an excerpt, and its lead image.
//!
//! It relies on the one spelling that the writer gives, and takes linear time. [`link_search`] serves
//! the stages that make links of text.

mod characters;
mod cut;
mod directions;
mod lead_image;
mod link_search;
mod looks;
mod numbering;
mod pieces;
mod plain;
mod signature;
mod snippet;

pub(crate) use characters::{has_no_width, is_emoji};
pub(crate) use cut::cut;
pub(crate) use directions::{Styling, changes_direction_too_often};
pub use lead_image::LeadImage;
pub(crate) use lead_image::lead_image;
pub(crate) use link_search::is_searchable;
pub(crate) use looks::hides;
pub(crate) use plain::{from_sanitized, has_quote, new_text};
pub(crate) use snippet::snippet;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_style_sheet_is_no_text_and_is_never_cut() {
        let sheet = r#"<style>a > b { content: "&;" }</style>"#;
        let html = format!("<div>{sheet}<p>one two</p></div>");
        assert_eq!(from_sanitized(&html), "one two");
        assert!(cut(&html, 7).is_none());
        assert_eq!(
            html[..cut(&html, 6).unwrap()],
            format!("<div>{sheet}<p>one")
        );
    }
}
