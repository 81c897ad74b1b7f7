//! Where an element ends if its end tag is missing. sanitize-html's callbacks see tags as they were typed,
//! so the rewrite needs no more of HTML than this. The policy then parses its output as a browser does.

use foldhash::HashMap;
use fumehood_core::rewrite::is_void;

use super::rules::TagRules;

/// Start tags, and the elements that each of them ends while such a one is the innermost.
///
/// <https://html.spec.whatwg.org/multipage/syntax.html#optional-tags>
#[rustfmt::skip]
const ENDINGS: [(&str, &str); 13] = [
    (
        "address article aside blockquote details div dl fieldset figcaption figure footer form header hr \
        main nav ol p pre section table ul",
        "p",
    ),
    ("h1 h2 h3 h4 h5 h6", "h1 h2 h3 h4 h5 h6 p"),
    ("a", "a"),
    ("li", "li"),
    ("dd dt", "dd dt"),
    ("rp rt", "rp rt"),
    ("td th", "td th"),
    ("tr", "td th tr"),
    ("tbody tfoot", "tbody thead"),
    ("option", "option"),
    ("optgroup", "optgroup option"),
    ("button input select textarea", "button optgroup option select"),
    ("body", "head"),
];
const RAW_TEXT: &str = "iframe noembed noframes plaintext script style textarea title xmp";
const FOREIGN: &str = "math svg";
/// Within those, these hold HTML again.
const INTEGRATION_POINTS: &str = "annotation-xml desc foreignobject mi mn mo ms mtext title";

#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// A bit for each row of [`ENDINGS`] that has it on the left, and on the right.
    ends: u16,
    is_ended_by: u16,
    pub(super) is_void: bool,
    pub(super) is_raw_text: bool,
    /// Whether its content is SVG or MathML, unless that is as for its parent.
    pub(super) is_foreign: Option<bool>,
}

impl Nesting {
    /// Gives every tag in `tags` its nesting, and adds those that this module names.
    pub(super) fn add_to(tags: &mut HashMap<String, TagRules>) {
        let mut change = |names: &str, change: &dyn Fn(&mut Self)| {
            for name in names.split(' ') {
                change(&mut tags.entry(name.into()).or_default().nesting);
            }
        };
        for (row, (starts, ended)) in ENDINGS.into_iter().enumerate() {
            change(starts, &|own| own.ends |= 1 << row);
            change(ended, &|own| own.is_ended_by |= 1 << row);
        }
        change(RAW_TEXT, &|own| own.is_raw_text = true);
        change(FOREIGN, &|own| own.is_foreign = Some(true));
        change(INTEGRATION_POINTS, &|own| own.is_foreign = Some(false));
        for (name, own) in tags {
            own.nesting.is_void = is_void(name);
        }
    }

    /// For any other tag.
    pub(super) fn of_unlisted(name: &str) -> Self {
        Self {
            is_void: is_void(name),
            ..Self::default()
        }
    }

    pub(super) fn ends(self, innermost: Self) -> bool {
        self.ends & innermost.is_ended_by != 0
    }
}
