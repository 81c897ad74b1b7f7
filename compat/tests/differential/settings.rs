//! Random settings, given to both builders through the same calls.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use fumehood_fixtures::generated::Choices;

pub(crate) const TAGS: &str = "a a a img img p p b span div td table q video source iframe math mi \
    annotation-xml annotation svg g clipPath foreignObject select option selectedcontent template \
    style script textarea title xmp noscript noembed noframes plaintext form button object input \
    x-y X-Y P é br pre font html svg svg animate set desc";
pub(crate) const ATTRIBUTES: &str = "href href src src srcset srcset style style class class id id \
    rel title alt target data-src data-a cite poster action ping ping background td data encoding xlink:href xml:lang \
    lang definitionURL definitionurl viewBox viewbox onclick HREF type é attributeName values to";
#[rustfmt::skip]
pub(crate) const VALUES: &[&str] = &[
    "", "x", "X", "a b  x", "É", "é", "_blank", "p-1", "text/html", "/", "/a.png", "../b", "#x", "?q&r",
    "//example.net/é", "//[", "https://example.org/a/../b", "HTTP://EXAMPLE.org", "https:a", "http://",
    "javascript:x", "data:image/png;base64,AA", "mailto:a", "a.png 1x, /b.png 2.0x", "a 1w,x 0w, b,",
    "https://example.org/a 10w, ftp://b 2x", "color:red", "COLOR: red; width : calc(1px + 2%)",
    "background:url(a.png);color:#fff", "background:url('HTTPS://example.org'),url(javascript:x)",
    "background:cross-fade(url(\"/\"));;{}", "background:image-set('a' 1x,'ftp://b' type('c'))",
    " /a  https://example.org ", "/a javascript:x", "<\"&\u{a0}>",
];
const SCHEMES: &str = "http https data javascript mailto ftp HTTP";
const PREFIXES: &str = "data- data- x s h  on";
const BASES: &str = "https://example.org/blog/post/ http://example.org/a?b#c mailto:a x://h/p/";

/// Each call of a callback, with its arguments.
pub(crate) type Calls = Arc<Mutex<Vec<[String; 3]>>>;

/// Its answer depends on how often it has been asked, so a call too many or too few shows.
fn answer<'v>(calls: &Calls, tag: &str, name: &str, value: &'v str) -> Option<Cow<'v, str>> {
    let mut calls = calls.lock().unwrap();
    calls.push([tag, name, value].map(str::to_owned));
    match (calls.len() + name.len() + value.len()) % 7 {
        0 | 1 => None,
        2 => Some(VALUES[(calls.len() + value.len()) % VALUES.len()].into()),
        3 => Some(format!("/proxy/{value}").into()),
        _ => Some(value.into()),
    }
}

fn url_callback(calls: Calls) -> impl Fn(&str) -> Option<Cow<'_, str>> {
    move |url| answer(&calls, "", "", url)
}

fn words(choices: &mut Choices<'_>, list: &'static str) -> Vec<&'static str> {
    (0..=choices.below(4)).map(|_| choices.word(list)).collect()
}

/// ammonia adds forced attributes in the order of this map, which each new map draws afresh.
fn in_name_order<'a>(values: &HashMap<&'a str, &'a str>) -> HashMap<&'a str, &'a str> {
    loop {
        let map: HashMap<_, _> = values.iter().map(|(&name, &value)| (name, value)).collect();
        if map.keys().is_sorted() {
            return map;
        }
    }
}

/// The same source has to compile against both crates.
macro_rules! random_builder {
    ($function:ident, $krate:ident) => {
        /// Settings that favour `tags` and `attributes`, which the body has.
        pub(crate) fn $function(
            choices: &mut Choices<'_>,
            [tags, attributes]: [&[&'static str]; 2],
            calls: &Calls,
        ) -> $krate::Builder<'static> {
            use $krate::{Builder, Url, UrlRelative};

            let mut builder = choices.pick(&[Builder::new, Builder::default, Builder::empty])();
            if choices.below(4) > 0 {
                builder.rm_clean_content_tags(tags.iter().copied());
                builder.add_tags(tags.iter().copied());
            }
            if choices.below(2) > 0 {
                let attributes = attributes.iter().copied();
                builder.add_generic_attributes(
                    attributes.filter(|name| !["rel", "class"].contains(name)),
                );
            }
            let mut forced = HashMap::<_, HashMap<_, _>>::new();
            for _ in 0..choices.below(9) {
                let (tag, name) = (choices.pick(tags), choices.pick(attributes));
                let value = choices.pick(VALUES);
                let base = Url::parse(choices.word(BASES)).unwrap();
                match choices.below(32) {
                    0 => builder.tags(words(choices, TAGS).into_iter().collect()),
                    1 => builder.add_tags(words(choices, TAGS)),
                    2 => builder.rm_tags([tag]),
                    3 => builder.clean_content_tags([choices.word(TAGS)].into()),
                    4 => builder.rm_tags([tag]).add_clean_content_tags([tag]),
                    5 => builder.tag_attributes([(tag, [name].into())].into()),
                    6 => builder.add_tag_attributes(tag, words(choices, ATTRIBUTES)),
                    7 => builder.rm_tag_attributes(tag, [name]),
                    8 => builder.generic_attributes([name].into()),
                    9 => builder.rm_generic_attributes([name]),
                    10 => builder.generic_attribute_prefixes([choices.word(PREFIXES)].into()),
                    11 => builder.add_generic_attribute_prefixes(words(choices, PREFIXES)),
                    12 => builder.rm_generic_attribute_prefixes(words(choices, PREFIXES)),
                    13 | 14 => builder.add_tag_attribute_values(tag, name, [value, "x", "É"]),
                    15 => builder.rm_tag_attribute_values(tag, name, ["x"]),
                    16 | 17 => {
                        let values = forced.entry(tag).or_default();
                        if values.len() < 3 {
                            values.insert(name, value);
                        }
                        continue;
                    }
                    18 => builder.url_schemes(words(choices, SCHEMES).into_iter().collect()),
                    19 => builder
                        .add_url_schemes(["data"])
                        .rm_url_schemes([choices.word(SCHEMES)]),
                    20 => builder.url_relative(UrlRelative::Deny),
                    21 => builder.url_relative(UrlRelative::RewriteWithBase(base)),
                    22 => builder.url_relative(UrlRelative::RewriteWithRoot {
                        root: base,
                        path: value.into(),
                    }),
                    23 => builder
                        .url_relative(UrlRelative::Custom(Box::new(url_callback(calls.clone())))),
                    24 => builder.link_rel(choices.pick(&[None, None, Some(value)])),
                    25 | 26 => builder.add_allowed_classes(tag, ["a", "x", "language-rust"]),
                    27 => builder.rm_allowed_classes(tag, ["a"]),
                    28 => builder.strip_comments(choices.below(2) == 0),
                    29 => builder.id_prefix(Some(choices.pick(&["p-", "", "\"é"]))),
                    _ => builder.filter_style_properties(["color", "background", "width"].into()),
                };
            }
            let forced = forced
                .iter()
                .map(|(&tag, values)| (tag, in_name_order(values)));
            builder.set_tag_attribute_values(forced.collect());
            if choices.below(3) == 2 {
                let calls = calls.clone();
                builder.attribute_filter(move |tag, name, value| answer(&calls, tag, name, value));
            }
            builder
        }
    };
}

random_builder!(ours, fumehood_ammonia);
random_builder!(theirs, ammonia);
