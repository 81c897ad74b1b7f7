//! The two policies that all others start from.

use super::PolicyOption;
use super::lists::{EVERY_TAG, Grant, IdPrefix, Lists, Relative};
use super::options::Options;

// The default lists are ammonia's, and a test holds them equal.
pub(crate) const TAGS: &str = "a abbr acronym area article aside b bdi bdo blockquote br caption center cite \
    code col colgroup data dd del details dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 \
    header hgroup hr i img ins kbd li map mark nav ol p pre q rp rt rtc ruby s samp small span strike \
    strong sub summary sup table tbody td th thead time tr tt u ul var wbr";
pub(crate) const DROPPED_TAGS: &str = "script style";
pub(crate) const SCHEMES: &str = "bitcoin ftp ftps geo http https im irc ircs magnet mailto mms mx news nntp \
    openpgp4fpr sip sms smsto ssh tel url webcal wtai xmpp";
pub(crate) const LINK_REL: &str = "noopener noreferrer";

/// Tags, and the attributes that each of them may have.
pub(crate) const ATTRIBUTES: &[(&str, &str)] = &[
    (EVERY_TAG, "lang title"),
    ("a", "href hreflang"),
    ("bdo", "dir"),
    ("blockquote del ins q", "cite"),
    ("del ins", "datetime"),
    (
        "col colgroup table tbody td tfoot th thead tr",
        "align char charoff",
    ),
    ("col colgroup", "span"),
    ("hr", "align size width"),
    ("img", "align alt height src width"),
    ("ol", "start"),
    ("table", "summary"),
    ("td th", "colspan headers rowspan"),
    ("th", "scope"),
];

pub(super) const ARTICLE_TAGS: &str =
    "address audio input main picture section source tfoot track video";

/// Presentation MathML.
pub(super) const FORMULA_TAGS: &str = "math menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo \
    mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable \
    mtd mtext mtr munder munderover none";

/// Tags, and the attributes that the article policy adds to each of them.
pub(super) const ARTICLE_ATTRIBUTES: &[(&str, &str)] = &[
    (EVERY_TAG, "dir id"),
    ("a", "name"),
    ("img", "loading sizes srcset"),
    ("source", "height media sizes src srcset type width"),
    ("audio video", "loop muted src"),
    ("video", "height playsinline poster width"),
    ("track", "default kind label src srclang"),
    ("input", "checked"),
    ("ol", "reversed type"),
    ("li", "type value"),
    ("details", "open"),
    ("time", "datetime"),
    ("caption div h1 h2 h3 h4 h5 h6 p", "align"),
    (
        FORMULA_TAGS,
        "displaystyle mathcolor mathvariant scriptlevel",
    ),
    ("math", "alttext display"),
    ("menclose", "notation"),
    ("mfenced", "close open separators"),
    ("mfrac", "linethickness"),
    (
        "mo",
        "fence form largeop lspace maxsize minsize movablelimits rspace separator stretchy symmetric",
    ),
    ("mo mover munderover", "accent"),
    ("munder munderover", "accentunder"),
    ("mpadded mspace", "depth height width"),
    ("mpadded", "lspace voffset"),
    (
        "mtable",
        "columnlines columnspacing frame rowlines rowspacing",
    ),
    ("mtable mtd mtr", "columnalign rowalign"),
    ("mtd", "columnspan rowspan"),
];

/// A player needs its controls, and the only input that is kept is the box of a task list.
const ARTICLE_FORCED: [(&str, &str, &str); 4] = [
    ("audio", "controls", ""),
    ("video", "controls", ""),
    ("input", "type", "checkbox"),
    ("input", "disabled", ""),
];

/// Beside all the repairs.
const ARTICLE_OPTIONS: [PolicyOption; 9] = [
    PolicyOption::InlineSvg,
    PolicyOption::FlattenDeepNesting,
    PolicyOption::DropRelativeUrls,
    PolicyOption::NormalizeUrls,
    PolicyOption::RemoveTrackingParameters,
    PolicyOption::PrefixIdReferences,
    PolicyOption::InlineImages,
    PolicyOption::CodeLanguages,
    PolicyOption::TextAlign,
];

pub(super) fn default() -> Lists {
    let mut lists = Lists {
        link_rel: Some(LINK_REL.to_owned()),
        ..Lists::default()
    };
    // Collecting a set anywhere would add two kilobytes to the npm package.
    lists.tags.extend(words(TAGS));
    lists.dropped_tags.extend(words(DROPPED_TAGS));
    lists.schemes.extend(words(SCHEMES));
    grant(&mut lists, ATTRIBUTES);
    lists
}

pub(super) fn article() -> Lists {
    let mut lists = Lists {
        options: Options::REPAIRS.with(&ARTICLE_OPTIONS),
        relative_urls: Relative::Context,
        id_prefix: IdPrefix::Context,
        ..default()
    };
    lists
        .tags
        .extend(words(ARTICLE_TAGS).chain(words(FORMULA_TAGS)));
    grant(&mut lists, ARTICLE_ATTRIBUTES);
    for (tag, attribute, value) in ARTICLE_FORCED {
        // Allowed as well, so that it stays where the author put it.
        lists.grant(tag, attribute, Grant::Whole);
        lists.force(tag, attribute, value);
    }
    lists
}

pub(super) fn words(list: &str) -> impl Iterator<Item = String> {
    list.split(' ').map(str::to_owned)
}

pub(super) fn grant(lists: &mut Lists, table: &[(&str, &str)]) {
    for (tags, attributes) in table {
        for tag in tags.split(' ') {
            for attribute in attributes.split(' ') {
                lists.grant(tag, attribute, Grant::Whole);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use super::*;

    #[test]
    fn the_default_lists_are_ammonias() {
        let (ours, theirs) = (default(), ammonia::Builder::default());
        let owned = |names: HashSet<&str>| {
            names
                .into_iter()
                .map(str::to_owned)
                .collect::<BTreeSet<_>>()
        };
        assert_eq!(ours.tags, owned(theirs.clone_tags()));
        assert_eq!(ours.dropped_tags, owned(theirs.clone_clean_content_tags()));
        assert_eq!(ours.schemes, owned(theirs.clone_url_schemes()));
        assert_eq!(ours.link_rel.as_deref(), theirs.get_link_rel());

        let mut attributes = theirs.clone_tag_attributes();
        attributes.insert(EVERY_TAG, theirs.clone_generic_attributes());
        let pairs = (attributes.into_iter())
            .flat_map(|(tag, names)| names.into_iter().map(move |name| (tag.into(), name.into())));
        assert_eq!(
            ours.attributes,
            pairs.map(|pair| (pair, Grant::Whole)).collect()
        );

        assert!(theirs.is_url_relative_pass_through() && theirs.will_strip_comments());
        assert!(theirs.clone_tag_attribute_values().is_empty());
        assert!(theirs.clone_set_tag_attribute_values().is_empty());
        assert!(theirs.clone_allowed_classes().is_empty());
        assert_eq!(theirs.clone_generic_attribute_prefixes(), None);
    }
}
