//! `fumehood-ammonia` beside ammonia, under the settings that programs usually have, on the articles of
//! `FUMEHOOD_CORPUS` as their sites serve them. Each case first checks that the bytes are the same.

use std::borrow::Cow;
use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use fumehood_fixtures::corpus::{self, Article};
use fumehood_fixtures::css_functions::known_to_ammonia;

/// The two take turns on a slice of the corpus, since a shared host's speed drifts.
const ARTICLES_PER_TURN: usize = 50;
const ROUNDS: usize = 3;

const BASE: &str = "https://example.org/blog/post/";
const COMMENT: &str = "<p>Thanks, that <em>fixed</em> it! See <a href=\"https://example.org/faq\">the FAQ</a> for more.</p>\n";

type Clean = Box<dyn Fn(&Article) -> String>;

fn proxy_images<'v>(tag: &str, name: &str, value: &'v str) -> Option<Cow<'v, str>> {
    match (tag, name) {
        ("img", "src") if value.starts_with("http:") => None,
        ("img", "src") => Some(format!("https://proxy.example/?url={value}").into()),
        _ => Some(value.into()),
    }
}

/// The same source, compiled against each crate.
macro_rules! cases {
    ($krate:ident) => {{
        use $krate::{Builder, Url, UrlRelative};

        fn shared(
            configure: impl for<'b> Fn(&'b mut Builder<'static>) -> &'b mut Builder<'static>,
        ) -> Clean {
            let mut builder = Builder::new();
            configure(&mut builder);
            Box::new(move |article| builder.clean(&article.html).to_string())
        }
        let url = |text: &str| Url::parse(text).unwrap();
        let for_each_body: Clean = Box::new(move |article| {
            let base = url(article.base.as_deref().unwrap_or(BASE));
            Builder::new()
                .add_tags(["section"])
                .add_tag_attributes("a", ["name"])
                .url_relative(UrlRelative::RewriteWithBase(base))
                .clean(&article.html)
                .to_string()
        });
        [
            ("default", shared(|builder| builder)),
            ("no tags", shared(|builder| builder.tags([].into()))),
            (
                "chat",
                shared(|builder| {
                    builder
                        .tags(["a", "b", "br", "code", "em", "i", "p", "pre", "strong"].into())
                        .url_schemes(["http", "https"].into())
                        .url_relative(UrlRelative::Deny)
                }),
            ),
            (
                "base URL",
                shared(|builder| builder.url_relative(UrlRelative::RewriteWithBase(url(BASE)))),
            ),
            (
                "README",
                shared(|builder| {
                    builder
                        .add_tags(["input", "section"])
                        .add_tag_attributes("input", ["checked", "disabled", "type"])
                        .add_generic_attributes(["id"])
                        .id_prefix(Some("user-content-"))
                        .add_allowed_classes("code", ["language-c", "language-js", "language-rust"])
                        .add_allowed_classes("span", ["c", "k", "n", "s"])
                        .url_relative(UrlRelative::RewriteWithRoot {
                            root: url(BASE),
                            path: "README.md".into(),
                        })
                }),
            ),
            (
                "new tab",
                shared(|builder| builder.set_tag_attribute_value("a", "target", "_blank")),
            ),
            (
                "proxying filter",
                shared(|builder| builder.attribute_filter(proxy_images)),
            ),
            (
                "styles",
                shared(|builder| {
                    builder
                        .add_generic_attributes(["style"])
                        .filter_style_properties(
                            ["color", "font-weight", "text-align", "width"].into(),
                        )
                }),
            ),
            (
                "media",
                shared(|builder| {
                    builder
                        .add_tags(["audio", "iframe", "picture", "source", "video"])
                        .add_tag_attributes("iframe", ["allowfullscreen", "height", "src", "width"])
                        .add_tag_attributes("img", ["sizes", "srcset"])
                        .add_tag_attributes("source", ["src", "srcset", "type"])
                        .add_tag_attributes("video", ["controls", "poster", "src"])
                        .add_generic_attribute_prefixes(["data-"])
                }),
            ),
            ("a builder for each body", for_each_body),
        ]
    }};
}

fn time(clean: &Clean, articles: &[Article]) -> Duration {
    let start = ThreadTime::now();
    for article in articles {
        black_box(clean(black_box(article)));
    }
    start.elapsed()
}

/// Prints how many times as fast `ours` is, and returns that.
fn race(case: &str, ours: &Clean, theirs: &Clean, articles: &[Article]) -> f64 {
    for article in articles {
        let input = format!("{case}: {}", article.source);
        let mut article = article.clone();
        if case == "styles" {
            article.html = known_to_ammonia(&article.html);
        }
        fumehood_fixtures::page::assert_equal_or_mended(
            &ours(&article),
            &theirs(&article),
            false,
            &input,
        );
    }
    let (mut our_time, mut their_time) = (Duration::ZERO, Duration::ZERO);
    for turn in (0..ROUNDS).flat_map(|_| articles.chunks(ARTICLES_PER_TURN)) {
        our_time += time(ours, turn);
        their_time += time(theirs, turn);
    }
    let ratio = their_time.div_duration_f64(our_time);
    println!("{case}: {ratio:.1} times as fast as ammonia");
    ratio
}

fn main() {
    let articles = corpus::half_of_feeds();
    let (ours, theirs) = (cases!(fumehood_ammonia), cases!(ammonia));
    let mut ratios: Vec<_> = (ours.iter().zip(&theirs))
        .map(|((case, ours), (_, theirs))| race(case, ours, theirs, &articles))
        .collect();
    ratios.sort_by(f64::total_cmp);
    let median = ratios[(ratios.len() - 1) / 2].midpoint(ratios[ratios.len() / 2]);
    println!("median: {median:.1}, least: {:.1}", ratios[0]);

    let comment = Article {
        source: "comment".into(),
        base: None,
        html: COMMENT.into(),
    };
    let ([.., (_, ours)], [.., (_, theirs)]) = (&ours, &theirs);
    let case = format!("a builder for each comment of {} bytes", COMMENT.len());
    race(&case, ours, theirs, &vec![comment; 5000]);
}
