//! The two policies that all others start from.

use super::lists::{EVERY_TAG, Grant, Lists};

const ARTICLE_TAGS: &str = "address audio input main picture section source tfoot track video";

/// Presentation MathML.
const FORMULA_TAGS: &str = "math menclose merror mfenced mfrac mi mlabeledtr mmultiscripts mn mo \
    mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable \
    mtd mtext mtr munder munderover none";

/// Tags, and the attributes that the article policy adds to each of them.
const ARTICLE_ATTRIBUTES: &[(&str, &str)] = &[
    (EVERY_TAG, "dir id"),
    ("a", "name"),
    ("img", "loading sizes srcset"),
    ("source", "height media sizes src srcset type width"),
    ("audio video", "loop muted src"),
    ("video", "height playsinline poster width"),
    ("track", "default kind label src srclang"),
    ("iframe", "allowfullscreen height src width"),
    ("input", "checked"),
    ("ol", "reversed type"),
    ("li", "type value"),
    ("details", "open"),
    ("time", "datetime"),
    ("caption div h1 h2 h3 h4 h5 h6 p", "align"),
    (FORMULA_TAGS, "displaystyle mathvariant scriptlevel"),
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

/// Lets a player run and open its own site, but not navigate or submit from the page around it.
const FRAME_SANDBOX: &str = "allow-scripts allow-same-origin allow-popups allow-presentation";

/// The attributes that `tag` always has under the article policy, with their values.
pub(super) fn forced_attributes(tag: &str) -> &'static [(&'static str, &'static str)] {
    match tag {
        "audio" | "video" => &[("controls", "")],
        "iframe" => &[("sandbox", FRAME_SANDBOX)],
        "input" => &[("type", "checkbox"), ("disabled", "")],
        _ => &[],
    }
}

/// ammonia's own lists, read from it so that they follow its releases.
pub(super) fn ammonia() -> Lists {
    let builder = ammonia::Builder::default();
    let mut lists = Lists {
        tags: builder
            .clone_tags()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        schemes: builder
            .clone_url_schemes()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        link_rel: builder.get_link_rel().map(str::to_owned),
        ..Lists::default()
    };
    let on_every_tag = (EVERY_TAG, builder.clone_generic_attributes());
    for (tag, attributes) in [on_every_tag]
        .into_iter()
        .chain(builder.clone_tag_attributes())
    {
        for attribute in attributes {
            lists.grant(tag, attribute, Grant::Whole);
        }
    }
    lists
}

pub(super) fn article() -> Lists {
    let mut lists = Lists {
        is_article: true,
        has_inline_images: true,
        ..ammonia()
    };
    lists.tags.extend(
        ARTICLE_TAGS
            .split(' ')
            .chain(FORMULA_TAGS.split(' '))
            .map(str::to_owned),
    );
    for (tags, attributes) in ARTICLE_ATTRIBUTES {
        for tag in tags.split(' ') {
            for attribute in attributes.split(' ') {
                lists.grant(tag, attribute, Grant::Whole);
            }
        }
    }
    for (tag, attribute) in [(EVERY_TAG, "style"), ("code", "class"), ("pre", "class")] {
        lists.grant(tag, attribute, Grant::Narrowed);
    }
    lists
}
