//! The same settings, drawn at random, on a policy and on a plain `ammonia::Builder`.
//!
//! They leave out what a policy checks and ammonia does not, such as `cite` on an `a`, and a second
//! forced attribute on one tag, which ammonia adds in no fixed order.

use std::collections::HashSet;

use ammonia::{Builder, Url, UrlRelative};
use fumehood_core::{AttributeVerdict, Context, Policy, PolicyBuilder, RelativeUrls, UrlVerdict};
use fumehood_fixtures::generated::Choices;

const TAGS: &str = "a b p div span li pre br img table tbody tr td tfoot section font nobr button \
    input select option marquee listing video math mi mtext mrow x-y";
const ATTRIBUTES: &str = "id name title lang href src srcset hidden type width dir value";
const CLASSES: &str = "x 1 hidden language-rust";
const PROPERTIES: &str = "display text-align color background";
const BASE: &str = "https://example.org/blog/post/";

struct Pair {
    ours: PolicyBuilder,
    theirs: Builder<'static>,
    /// A lost attribute changes the order of the rest, and ammonia loses them in two rounds.
    may_lose_urls: bool,
    context: Context,
}

pub(super) fn draw(choices: &mut Choices<'_>) -> (Policy, Builder<'static>, Context) {
    let (preset, theirs) = match choices.below(4) {
        0 => (Policy::empty(), Builder::empty()),
        _ => (Policy::default(), Builder::default()),
    };
    let mut pair = Pair {
        ours: preset.into_builder(),
        theirs,
        may_lose_urls: false,
        context: Context::new(),
    };
    for _ in 0..choices.below(10) {
        pair = pair.with_list_change(choices);
    }
    let Pair {
        ours,
        theirs,
        context,
        ..
    } = pair
        .with_urls(choices)
        .with_values(choices)
        .with_hooks(choices);
    (ours.build().unwrap(), theirs, context)
}

/// `theirs`, but with the style of `ours` wherever either is more than plain words. ammonia lets a bracket or a
/// string stay open, which the gate does not. The drop-in's tests compare the two filters on such styles.
pub(super) fn with_odd_styles_of(ours: &str, theirs: &str) -> String {
    const START: &str = " style=\"";
    let is_odd = |next: char| !next.is_ascii_alphanumeric() && !" #%,-.:;".contains(next);
    let mut own_pieces = ours.split(START);
    let pieces = theirs.split(START).enumerate().map(|(index, piece)| {
        let own = own_pieces.next().and_then(|own| own.split_once('"'));
        match own.zip(piece.split_once('"')).filter(|_| index > 0) {
            Some(((own, _), (style, rest))) if own.contains(is_odd) || style.contains(is_odd) => {
                format!("{own}\"{rest}")
            }
            _ => piece.to_owned(),
        }
    });
    pieces.collect::<Vec<_>>().join(START)
}

/// `theirs` without the attributes that a prefix allows but whose names no author means.
pub(super) fn without_odd_names(theirs: &str) -> String {
    let is_odd = |next: char| next.is_control() || "\"'<".contains(next);
    let mut kept = String::new();
    for piece in theirs.split_inclusive('>') {
        let start = piece.find('<').unwrap_or(piece.len());
        let end = (piece[start..].find(' ')).map_or(piece.len(), |length| start + length);
        let (before, mut rest) = piece.split_at(end);
        kept.push_str(before);
        while let Some((name, after_name)) = rest.split_once("=\"") {
            let (value, after_value) = after_name.split_once('"').unwrap();
            if !name.contains(is_odd) {
                kept.extend([name, "=\"", value, "\""]);
            }
            rest = after_value;
        }
        kept.push_str(rest);
    }
    kept
}

impl Pair {
    fn with_list_change(mut self, choices: &mut Choices<'_>) -> Self {
        let (tag, attribute) = (choices.word(TAGS), choices.word(ATTRIBUTES));
        let theirs = &mut self.theirs;
        self.ours = match choices.below(12) {
            0..=2 => {
                theirs.add_tags([tag]).rm_clean_content_tags([tag]);
                self.ours.allow_tags([tag])
            }
            3 => {
                theirs.rm_tags([tag]);
                self.ours.remove_tags([tag])
            }
            4 | 5 => {
                theirs.add_tag_attributes(tag, [attribute]);
                self.ours.allow_attributes(tag, [attribute])
            }
            6 | 7 => {
                theirs.add_generic_attributes([attribute]);
                self.ours.allow_global_attributes([attribute])
            }
            8 => {
                let mut lists = theirs.clone_tag_attributes();
                lists.insert(tag, [attribute].into());
                theirs.tag_attributes(lists);
                self.ours.set_attributes(tag, [attribute])
            }
            9 => {
                theirs
                    .generic_attributes([].into())
                    .tag_attributes([].into());
                self.ours.clear_attributes()
            }
            10 => {
                theirs.tags([tag, "p"].into());
                self.ours.set_tags([tag, "p"])
            }
            _ => {
                let dropped = ["script", choices.word("noscript title textarea form ruby")];
                theirs.clean_content_tags(dropped.into()).rm_tags(dropped);
                self.ours.set_dropped_tags(dropped)
            }
        };
        self
    }

    fn with_urls(mut self, choices: &mut Choices<'_>) -> Self {
        if choices.below(3) == 1 {
            let schemes = ["https", choices.word("http mailto")];
            self.theirs.url_schemes(schemes.into());
            self.ours = self.ours.set_url_schemes(schemes);
        }
        let rel = choices.pick(&[Some("noopener noreferrer"), None, Some("\"<&>")]);
        let base = || UrlRelative::RewriteWithBase(Url::parse(BASE).unwrap());
        let (ours, theirs) = match choices.below(5) {
            0 | 1 => (RelativeUrls::Keep, UrlRelative::PassThrough),
            2 => (RelativeUrls::Deny, UrlRelative::Deny),
            3 => (RelativeUrls::Base(BASE.to_owned()), base()),
            _ => {
                self.context = Context::new().with_base(BASE).unwrap();
                (RelativeUrls::Keep, base())
            }
        };
        self.may_lose_urls = matches!(theirs, UrlRelative::RewriteWithBase(_));
        self.theirs.link_rel(rel).url_relative(theirs);
        self.ours = self.ours.link_rel(rel).relative_urls(ours);
        self
    }

    fn with_values(mut self, choices: &mut Choices<'_>) -> Self {
        let (tag, chosen) = (choices.word(TAGS), choices.below(64));
        let mut is_chosen = (0..6).map(|bit| chosen >> bit & 1 == 1);
        let mut next = || is_chosen.next() == Some(true);
        if next() {
            let classes = [choices.word(CLASSES), choices.word(CLASSES)];
            self.theirs.add_allowed_classes(tag, classes);
            self.ours = self.ours.allow_classes(tag, classes);
        }
        if next() {
            let properties = [choices.word(PROPERTIES), choices.word(PROPERTIES)];
            (self.theirs.add_generic_attributes(["style"]))
                .filter_style_properties(HashSet::from(properties));
            self.ours = self.ours.allow_style_properties("*", properties);
        }
        if next() {
            self.theirs.id_prefix(Some("user-content-"));
            self.ours = self.ours.id_prefix(Some("user-content-"));
        }
        if next() {
            self.theirs.set_tag_attribute_value(tag, "dir", "a&b");
            self.ours = self.ours.force_attribute(tag, "dir", Some("a&b"));
        }
        if next() {
            self.theirs
                .add_tag_attribute_values(tag, "type", ["X", "checkbox"]);
            self.ours = self
                .ours
                .allow_attribute_values(tag, "type", ["X", "checkbox"]);
        }
        if next() {
            self.theirs
                .add_generic_attribute_prefixes(["data-", "aria-"]);
            self.ours = self.ours.allow_attribute_prefixes(["data-", "aria-"]);
        }
        self
    }

    fn with_hooks(mut self, choices: &mut Choices<'_>) -> Self {
        let (chosen, drops) = (choices.below(4), !self.may_lose_urls);
        if chosen & 1 == 1 {
            self.ours = self.ours.url_hook(|_| UrlVerdict::Keep);
        }
        if chosen & 2 == 2 {
            self.theirs
                .attribute_filter(move |tag, name, value| match name {
                    "title" => Some(format!("<{tag}> {value}").into()),
                    "lang" | "href" if drops && value.len() % 2 == 1 => None,
                    _ => Some(value.into()),
                });
            self.ours = self.ours.attribute_hook(move |found| match found.name() {
                "title" => {
                    AttributeVerdict::Replace(format!("<{}> {}", found.tag(), found.value()))
                }
                "lang" | "href" if drops && found.value().len() % 2 == 1 => AttributeVerdict::Drop,
                _ => AttributeVerdict::Keep,
            });
        }
        self
    }
}
