//! `srcset`, lazy loading and inline images.

use crate::support::{BLANK_GIF, check, check_kept};

const OWL: &str = r#"<img src="~/owl.jpg">"#;

#[test]
fn each_candidate_of_a_source_set_is_checked_and_resolved() {
    for (set, expected) in [
        ("a 1x,b 2x", "~/a 1x, ~/b 2x"),
        ("\n  a\t100w ,\n  b 200w,\n", "~/a 100w, ~/b 200w"),
        ("a, b 1.5x", "~/a, ~/b 1.5x"),
        (
            "w_1,h_2/a 1w,w_3,h_4/a 3w",
            "~/w_1,h_2/a 1w, ~/w_3,h_4/a 3w",
        ),
        (
            "javascript:a() 1x, b 2x, c 3y, data:text/html,x 4x",
            "~/b 2x",
        ),
    ] {
        check(
            &format!("<IMG SRCSET='{set}' SIZES='(max-width: 5em) 100vw, 5em'>"),
            &format!(r#"<img srcset="{expected}" sizes="(max-width: 5em) 100vw, 5em">"#),
        );
    }
    check("<img src=owl.jpg srcset=''>", OWL);
    check_kept(
        r#"<picture><source media="(min-width: 9em)" type="image/webp" srcset="~/a 1x, ~/b 2x" sizes="9em"><img src="~/c"></picture>"#,
    );
}

#[test]
fn every_loaders_attribute_is_promoted() {
    let names = "data-src DATA-SRC data-lazy-src data-original data-lazy data-lazyload data-echo data-url \
        data-cfsrc data-actualsrc data-src-large data-hi-res-src data-pagespeed-lazy-src data-orig-file \
        ci-src nitro-lazy-src ng-src";
    for name in names.split(' ') {
        check(&format!("<img {name}=owl.jpg>"), OWL);
        check(&format!("<img {name}=' owl.jpg ' src='{BLANK_GIF}'>"), OWL);
    }
    for name in [
        "data-srcset",
        "data-lazy-srcset",
        "data-original-set",
        "Data-EzSrcset",
    ] {
        check(
            &format!("<img {name}='a 1w,b 2w' data-sizes=9em>"),
            r#"<img src="~/a" srcset="~/a 1w, ~/b 2w" sizes="9em">"#,
        );
    }
}

#[test]
fn every_placeholder_gives_way() {
    for source in [
        "",
        " ",
        "#",
        "//:0",
        "about:blank",
        "javascript:void(0)",
        " DATA:image/PNG;base64,AAAA",
        "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 3'%3E%3C/svg%3E",
        "/img/Blank.GIF?v=2",
        "spacer.gif",
        "1x1.trans.gif",
        "lazy_placeholder.gif",
        "grey.gif",
        "t.gif",
        "ajax-loader.gif",
        "loading-circle.svg",
        "lazy.jpg",
        "default-image.jpg",
        "transparent.png",
        "theme-placeholder-300x200.jpg",
        "https://via.placeholder.com/150",
        "owl-lqip.jpg",
    ] {
        check(&format!(r#"<img src="{source}" data-src=owl.jpg>"#), OWL);
    }
    check(
        "<img class='wide LazyLoad' src=owl-20.jpg data-src=owl.jpg>",
        OWL,
    );
}

#[test]
fn a_real_source_stays() {
    for name in [
        "egret.jpg",
        "grey-heron.png",
        "loading-dock.jpg",
        "google-pixel-8.jpg",
        "1.gif",
    ] {
        check(
            &format!("<img src={name} data-src=zoom.jpg>"),
            &format!(r#"<img src="~/{name}">"#),
        );
    }
    check("<img class=lazy src=owl.jpg data-src=blank.gif>", OWL);
    check_kept(r#"<img src="~/pixel-8.jpg" srcset="~/pixel-8@2x.jpg 2x">"#);
    check_kept(r#"<img src="~/river.jpg" srcset="~/lazy-river.jpg 2x">"#);
}

#[test]
fn the_likeliest_store_that_holds_a_url_wins() {
    for others in [
        "data-thumb-src=a.jpg data-original=owl.jpg",
        "data-lazy=loaded data-url=owl.jpg",
        "data-src=true data-original=owl.jpg",
        "data-src='owl_{width}x.jpg' data-original=owl.jpg",
        "data-src=blank.gif data-lazy-src=owl.jpg",
        "data-src=javascript:a() data-lazy-src=owl.jpg",
        "data-src='' data-src=a.jpg data-original=owl.jpg",
    ] {
        check(&format!("<img {others}>"), OWL);
    }
    check("<img data-src=javascript:a()>", "<img>");
}

#[test]
fn a_placeholder_source_set_does_not_cover_a_real_source() {
    for set in [
        BLANK_GIF,
        "blank.gif 1w",
        "blank.gif 1x, javascript:a() 2x",
        "data:image/svg+xml,<svg viewBox='0, 0, 4, 3'/>",
    ] {
        check(&format!(r#"<img src=owl.jpg srcset="{set}">"#), OWL);
        check(
            &format!(r#"<img src=owl.jpg data-srcset="{BLANK_GIF}" srcset="{set}">"#),
            OWL,
        );
        check(
            &format!(
                r#"<picture><source srcset="{set}" data-srcset=a.webp><img src=owl.jpg srcset="{set}" data-lazy-srcset='b 2x'>"#
            ),
            r#"<picture><source srcset="~/a.webp"><img src="~/owl.jpg" srcset="~/b 2x"></picture>"#,
        );
    }
}

#[test]
fn only_an_img_holds_inline_data_and_only_a_raster_image() {
    for format in ["png", "jpeg", "GIF", "webp", "avif"] {
        check_kept(&format!(r#"<img src="data:image/{format};base64,AAAA">"#));
    }
    check(
        "<img src=' DATA:image/png;base64,AA\nAA'>",
        r#"<img src="data:image/png;base64,AAAA">"#,
    );
    for url in [
        "data:image/svg+xml,x",
        "DATA:IMAGE/SVG+XML;base64,AA",
        "da&#10;ta:text/html,",
        "data:,image/png;",
        "data:image/pngx,",
    ] {
        check(
            &format!("<img src='{url}' srcset='{url}' data-src='{url}'>"),
            "<img>",
        );
    }
    let url = BLANK_GIF;
    check(
        &format!(
            "<a href={url}></a><q cite={url}></q><video src={url} poster={url}><source src={url} srcset={url}><track src={url}></video><embed src={url}>"
        ),
        r#"<a></a><q></q><video controls=""><source><track></video>"#,
    );
}

#[test]
fn an_image_never_fetches_the_article_itself() {
    check("<img src=''><img src=' #a'>", "<img><img>");
}
