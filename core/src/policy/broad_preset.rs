//! The lists and options of [`Policy::broad`](super::Policy::broad).

use super::PolicyOption;
use super::lists::{EVERY_TAG, Grant, IdPrefix, Lists};
use super::options::Options;
use super::presets::{self, ARTICLE_ATTRIBUTES, ARTICLE_TAGS, FORMULA_TAGS, grant, words};

/// A control could act on a form of the page, and a `dialog` or a `marquee` moves by itself.
const TAGS: &str = "big dir fieldset font label legend menu nobr rb search";
/// A browser does not show their content as text.
const DROPPED_TAGS: &str =
    "annotation datalist iframe noembed noframes noscript select textarea title";

/// Those of controls are here for a policy that adds the tags.
const ATTRIBUTES: &[(&str, &str)] = &[
    (EVERY_TAG, "align class hidden role translate"),
    ("a area", "target"),
    ("map", "name"),
    ("area", "alt coords href shape"),
    ("audio video", "controls preload"),
    ("br", "clear"),
    ("button input option select", "disabled value"),
    (
        "col colgroup table tbody td tfoot th thead tr",
        "bgcolor height valign width",
    ),
    ("data", "value"),
    ("font", "color face size"),
    ("hr", "color noshade"),
    ("iframe", "loading"),
    ("img", "border decoding hspace usemap vspace"),
    ("button input ul", "type"),
    ("label", "for"),
    ("table", "border cellpadding cellspacing frame rules"),
    ("td th", "abbr nowrap"),
];

/// None of them can move an element over its neighbours.
const STYLE_PROPERTIES: &str = "background-color border border-bottom border-collapse border-color \
    border-left border-right border-style border-top border-width clear color direction float font-family \
    font-size font-style font-variant font-weight height list-style-type max-width padding padding-bottom \
    padding-left padding-right padding-top text-align text-decoration text-transform vertical-align \
    white-space width";

const OPTIONS: [PolicyOption; 3] = [
    PolicyOption::InlineImages,
    PolicyOption::InlineSvg,
    PolicyOption::PrefixIdReferences,
];

pub(super) fn broad() -> Lists {
    let mut lists = Lists {
        options: Options::NONE.with(&OPTIONS),
        id_prefix: IdPrefix::Context,
        ..presets::default()
    };
    lists.tags.extend(
        [TAGS, ARTICLE_TAGS, FORMULA_TAGS]
            .into_iter()
            .flat_map(words),
    );
    lists.tags.remove("input");
    lists.attribute_prefixes.extend(words("aria-"));
    let properties = lists.style_properties.entry(EVERY_TAG.to_owned());
    properties.or_default().extend(words(STYLE_PROPERTIES));
    lists.dropped_tags.extend(words(DROPPED_TAGS));
    grant(&mut lists, ARTICLE_ATTRIBUTES);
    grant(&mut lists, ATTRIBUTES);
    lists.grant(EVERY_TAG, "style", Grant::Narrowed);
    lists
}
