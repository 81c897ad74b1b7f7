//! An image in `noscript` shows exactly once.

use fumehood_core::Policy;

use crate::support::{BLANK_GIF, abridged, check, context, settled};

/// Asserts the sources of the images that stay.
#[track_caller]
fn check_shown(html: &str, expected: &[&str]) {
    let output = abridged(&settled(&Policy::article(), &context(), html));
    let sources: Vec<_> = (output.split("<img").skip(1))
        .map(|tag| tag.split_once(r#" src="~/"#).map_or("?", |(_, rest)| rest))
        .filter_map(|rest| rest.split('"').next())
        .collect();
    assert_eq!(sources, expected, "{html}");
    assert!(!output.contains("&lt;"), "{output}");
}

#[test]
fn a_copy_before_or_after_its_image_shows_once() {
    let inline = format!("<img src='{BLANK_GIF}'>");
    for image in [
        "<img data-src=a.jpg>",
        "<img src=a.jpg>",
        "<img src=/blog/post/a.jpg alt=Other>",
        "<img>",
        "<img src=spinner.gif data-unheard-of=a.jpg>",
        "<img src=thumbs/a.jpg?w=20>",
        "<img style=display:none data-cfsrc=a.jpg>",
        "<a href=big><picture><source data-srcset=a.webp><img data-src=a.jpg></picture></a>",
        &inline,
    ] {
        for copy in [
            "<noscript><img src=a.jpg alt=A></noscript>",
            "<NOSCRIPT class=x>\n<P><IMG SRC='a.jpg'/></P>\n</NOSCRIPT>",
            "<noscript> &lt;img src=&quot;a.jpg&quot; /&gt; </noscript>",
        ] {
            check_shown(copy, &["a.jpg"]);
            check_shown(&format!("<p>{image} {copy}</p>"), &["a.jpg"]);
            check_shown(&format!("{copy}\n{image}"), &["a.jpg"]);
        }
    }
}

#[test]
fn twins_may_differ_in_size_or_stand_apart() {
    check_shown(
        "<img data-src=a-800.jpg><noscript><img src=a.jpg></noscript>",
        &["a-800.jpg"],
    );
    check_shown(
        "<img data-src=x alt=A><noscript><img src=y alt=A></noscript>",
        &["x"],
    );
    check_shown(
        "<img data-src=a>Caption<noscript><img src=a></noscript>",
        &["a"],
    );
    check_shown(
        "<img data-src=a><img data-src=b><noscript><img src=a><img src=b></noscript>",
        &["a", "b"],
    );
    check_shown(
        &format!(
            "<img aria-hidden=true src={BLANK_GIF}><img data-src=a><noscript><img src=a></noscript>"
        ),
        &["a"],
    );
}

#[test]
fn different_pictures_all_stay() {
    for html in [
        "<img src=a><noscript><img src=b></noscript>",
        "<img data-src=a><noscript><img src=b></noscript>",
        "<noscript><img src=a></noscript><noscript><img src=b></noscript>",
        "<noscript><img src=a></noscript><img data-src=b><noscript><img src=b></noscript>",
        "<noscript><img src=a></noscript><img><noscript><img src=b></noscript><img>",
        "<figure><img data-src=a alt=Photo></figure><figure><noscript><img src=b alt=Photo></noscript></figure>",
    ] {
        check_shown(html, &["a", "b"]);
    }
}

#[test]
fn a_picture_that_the_author_repeats_shows_each_time() {
    for pair in [
        "<img data-src=a><noscript><img src=a></noscript>",
        "<img><noscript><img src=a></noscript>",
        "<img src=a>",
    ] {
        check_shown(&format!("<img src=a>Again:{pair}{pair}"), &["a", "a", "a"]);
    }
}

#[test]
fn the_content_is_cleaned_like_any_other() {
    check(
        "<noscript>No <b onclick=a()>script</b><script>a()</script><img src=t width=1 height=1></noscript>.",
        "No <b>script</b>.",
    );
    check(
        r#"<noscript><p title="</noscript><img src=x onerror=a()>">"#,
        r#"<p title="&lt;/noscript&gt;&lt;img src=x onerror=a()&gt;"></p>"#,
    );
    check(
        "<noscript>&lt;img src=a onerror=a()&gt;&lt;script&gt;a()&lt;/script&gt;",
        r#"<img src="~/a">"#,
    );
    check(
        "<noscript><code>&lt;img&gt;</code></noscript>",
        "<code>&lt;img&gt;</code>",
    );
}

#[test]
fn a_removed_twin_leaves_no_newline_at_the_start_of_a_pre() {
    check(
        "<pre><img>\n\n<noscript><img src=a></noscript></pre>",
        r#"<pre><img src="~/a"></pre>"#,
    );
    check(
        "<img src=a><img src=a>.<pre><noscript><img src=a>\n<img src=a></noscript>\n\nx</pre>",
        r#"<img src="~/a"><img src="~/a">.<pre>x</pre>"#,
    );
}

#[test]
fn a_counter_that_browsers_never_load_goes() {
    for url in [
        "https://example.net/pixel?id=7&noscript=1",
        "https://example.net/p?c1=2&cv=2.0",
        "https://example.net/b.gif?id=7",
        "https://example.net/noscript.gif",
        "https://example.net/watch/123",
    ] {
        check(
            &format!("a<noscript><img src='{url}' alt=''></noscript>b"),
            "ab",
        );
    }
    for image in [
        "<img src=a.gif>",
        "<img src=stats/a.jpg?id=7>",
        "<img src=a?w=800>",
        "<img src=a?id=7 alt=Chart>",
        "<img src=a?id=7 width=600>",
        "<img src=a?id=7></noscript><img data-src=a?id=7>",
    ] {
        let output = settled(
            &Policy::article(),
            &context(),
            &format!("<noscript>{image}"),
        );
        assert_eq!(output.as_str().matches("<img").count(), 1, "{image}");
    }
}

#[test]
fn escaped_markup_that_needs_the_tree_is_kept() {
    check_shown(
        "<noscript>&lt;b&gt;&lt;p&gt;&lt;/b&gt;&lt;img src=a&gt;</noscript>",
        &["a"],
    );
    check_shown(
        "<noscript>&lt;table&gt;&lt;img src=a&gt;</noscript>",
        &["a"],
    );
}
