//! The lists and options of [`Policy::mail`](super::Policy::mail).

use super::PolicyOption;
use super::lists::{EVERY_TAG, IdPrefix, Lists, Relative};
use super::options::Options;
use super::presets::{self, LINK_REL, grant, words};

const TAGS: &str = "address audio big dir fieldset font label legend main menu nobr picture section \
    source tfoot track video";
/// A browser does not show their content as text.
const DROPPED_TAGS: &str = "annotation datalist iframe noembed noframes select svg title";

const ATTRIBUTES: &[(&str, &str)] = &[
    // Chromium aligns the text of any element by `align`.
    (EVERY_TAG, "align aria-hidden aria-label dir hidden id role"),
    ("a map", "name"),
    ("area", "alt coords href shape"),
    ("br", "clear"),
    ("pre", "wrap"),
    (
        "col colgroup table tbody td tfoot th thead tr",
        "background bgcolor height valign width",
    ),
    (
        "table",
        "border bordercolor cellpadding cellspacing frame hspace rules vspace",
    ),
    ("td th", "abbr nowrap"),
    ("font", "color face size"),
    ("hr", "color noshade"),
    ("img", "border hspace sizes srcset usemap vspace"),
    ("source", "height media sizes src srcset type width"),
    ("audio video", "loop muted src"),
    ("video", "height playsinline poster width"),
    ("track", "default kind label src srclang"),
    ("li ol ul", "type"),
    ("ol", "reversed"),
    ("li", "value"),
    ("details", "open"),
    ("time", "datetime"),
];

const FORCED: [(&str, &str, &str); 5] = [
    ("a", "target", "_blank"),
    ("area", "target", "_blank"),
    ("area", "rel", LINK_REL),
    ("audio", "controls", ""),
    ("video", "controls", ""),
];

const OPTIONS: [PolicyOption; 9] = [
    PolicyOption::StyledBox,
    PolicyOption::BlockRemoteContent,
    PolicyOption::MapAttachments,
    PolicyOption::DropRelativeUrls,
    PolicyOption::MarkQuotes,
    PolicyOption::RepairMail,
    PolicyOption::NormalizeUrls,
    PolicyOption::PrefixIdReferences,
    PolicyOption::InlineImages,
];

pub(super) fn mail() -> Lists {
    let mut lists = Lists {
        options: Options::NONE.with(&OPTIONS),
        relative_urls: Relative::Context,
        id_prefix: IdPrefix::Context,
        ..presets::default()
    };
    lists.tags.extend(words(TAGS));
    lists.dropped_tags.extend(words(DROPPED_TAGS));
    grant(&mut lists, ATTRIBUTES);
    for (tag, attribute, value) in FORCED {
        lists.force(tag, attribute, value);
    }
    lists
}
