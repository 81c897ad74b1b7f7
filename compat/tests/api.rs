//! One program that leans on ammonia's signatures, traits and getters, compiled against each crate.

macro_rules! program {
    ($module:ident, $krate:ident) => {
        mod $module {
            use std::borrow::Cow;
            use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
            use std::thread;

            use $krate::url::Url;
            use $krate::{AttributeFilter, Builder, UrlRelative, UrlRelativeEvaluate};

            /// It borrows, so a builder that has one is not `'static`.
            struct Prefix<'a>(&'a str);

            impl<'a> UrlRelativeEvaluate<'a> for Prefix<'a> {
                fn evaluate<'url>(&self, url: &'url str) -> Option<Cow<'url, str>> {
                    Some([self.0, url].concat().into())
                }
            }

            fn keep<'v>(_: &str, name: &str, value: &'v str) -> Option<Cow<'v, str>> {
                (name != "lang").then_some(value.into())
            }

            fn sorted(names: HashSet<&str>) -> BTreeSet<&str> {
                names.into_iter().collect()
            }

            fn by_name<T, U>(map: HashMap<&str, T>, sort: impl Fn(T) -> U) -> BTreeMap<&str, U> {
                map.into_iter()
                    .map(|(name, value)| (name, sort(value)))
                    .collect()
            }

            fn getters(builder: &Builder<'_>) -> Vec<String> {
                let lists = (
                    sorted(builder.clone_tags()),
                    sorted(builder.clone_clean_content_tags()),
                    sorted(builder.clone_generic_attributes()),
                    sorted(builder.clone_url_schemes()),
                    builder.clone_generic_attribute_prefixes().map(sorted),
                    by_name(builder.clone_tag_attributes(), sorted),
                    by_name(builder.clone_allowed_classes(), sorted),
                    by_name(builder.clone_tag_attribute_values(), |all| {
                        by_name(all, sorted)
                    }),
                    by_name(builder.clone_set_tag_attribute_values(), |all| {
                        by_name(all, |v| v)
                    }),
                );
                let others = (
                    builder.get_set_tag_attribute_value("a", "target"),
                    builder.get_link_rel(),
                    builder.will_strip_comments(),
                    builder.url_relative_base(),
                    builder.is_url_relative_deny(),
                    builder.is_url_relative_pass_through(),
                    builder.is_url_relative_custom(),
                    builder.is_url_relative_rewrite_with_base(),
                    builder.is_url_relative_rewrite_with_root(),
                );
                vec![format!("{lists:?}"), format!("{others:?}")]
            }

            /// All that the program sees.
            pub(crate) fn run() -> Vec<String> {
                let (prefix, names) = (String::from("/cdn/"), vec![String::from("x-y")]);
                let filter: Box<dyn AttributeFilter> = Box::new(keep);
                let mut seen = vec![format!("{filter:?} {:?}", filter.filter("a", "b", "c"))];

                let mut builder = Builder::default();
                seen.extend(getters(&builder));
                builder
                    .add_tags(&names)
                    .add_clean_content_tags(&["textarea"])
                    .add_tag_attributes(&names[0], &names)
                    .add_tag_attribute_values("p", &names[0], &names)
                    .add_allowed_classes::<String, str, _>("p", &names)
                    .add_generic_attribute_prefixes(["data-"])
                    .set_tag_attribute_value("a", "target", &prefix)
                    .link_rel(Some(&prefix))
                    .attribute_filter(keep);
                seen.extend(getters(&builder));

                let url: $krate::Url = Url::parse("https://example.org/a/").unwrap();
                for relative in [
                    UrlRelative::Deny,
                    UrlRelative::RewriteWithBase(url.clone()),
                    UrlRelative::RewriteWithRoot {
                        root: url,
                        path: "b/c".into(),
                    },
                    UrlRelative::Custom(Box::new(Prefix(&prefix))),
                ] {
                    seen.push(format!("{relative:?}"));
                    seen.extend(getters(builder.url_relative(relative)));
                    let clean = || String::from(builder.clean("<x-y x-y lang=en><a href=d>é"));
                    seen.push(thread::scope(|scope| scope.spawn(clean).join().unwrap()));
                }

                // What is removed may live for less time than the builder.
                for name in ["x-y", "data-", "textarea"].map(String::from) {
                    builder
                        .rm_tags([&name])
                        .rm_clean_content_tags([&name])
                        .rm_tag_attributes(&name, [&name])
                        .rm_tag_attribute_values("p", &name, [&name])
                        .rm_allowed_classes("p", [&name])
                        .rm_generic_attribute_prefixes([&name]);
                }
                seen.extend(getters(builder.rm_set_tag_attribute_value("a", "target")));

                let document = builder.clean_from_reader("<b>é".as_bytes()).unwrap();
                let mut written = Vec::new();
                document.clone().write_to(&mut written).unwrap();
                seen.push(format!(
                    "{written:?} {document:?} {document:>12} {document:.4}"
                ));
                let moved = move || builder.clean("<img src=e>").to_string();
                seen.push(thread::scope(|scope| scope.spawn(moved).join().unwrap()));
                seen
            }
        }
    };
}

program!(ours, fumehood_ammonia);
program!(theirs, ammonia);

#[test]
fn a_program_sees_the_same_through_either_crate() {
    assert_eq!(ours::run(), theirs::run());
}
