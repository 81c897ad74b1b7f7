use fumehood_core::clean;

use crate::article;

#[track_caller]
fn assert_texts(cases: &[(&str, &str)]) {
    for (html, text) in cases {
        assert_eq!(clean(html).unwrap().to_text(), *text, "{html}");
    }
}

#[test]
fn blocks_stay_apart_and_words_stay_whole() {
    assert_texts(&[
        ("", ""),
        ("<p>one</p><p>two</p>", "one\n\ntwo"),
        ("one<div>two</div>three", "one\n\ntwo\n\nthree"),
        ("un<b>believ</b>able", "unbelievable"),
        ("  a \n\t b&nbsp;c ", "a b c"),
        ("a<br>b<br> <br>c", "a\nb\n\nc"),
        ("<ul><li>a<li>b</ul>", "a\nb"),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "a\tb\nc"),
        ("<pre>a\n  b</pre> c  d", "a\n  b\n\nc d"),
        ("<pre>a\n</pre><pre> b\n</pre>", "a\n\n b"),
        ("a<img alt='x > y'>b", "a b"),
        ("&lt;b&gt; &amp;lt; &eacute;", "<b> &lt; é"),
    ]);
}

#[test]
fn ordered_lists_are_numbered_as_in_a_browser() {
    for (html, text) in [
        ("<ol><li>a<li>b</ol>c", "1. a\n2. b\n\nc"),
        (
            "<ol>\n<li>\n<p>a</p><p>b</p><li>c</ol>",
            "1. a\n\nb\n\n2. c",
        ),
        ("<ol start=' 9th'><li>a<li>b</ol>", "9. a\n10. b"),
        (
            "<ol start=x><li>a<li value=-2>b<li>c</ol>",
            "1. a\n-2. b\n-1. c",
        ),
        ("<ol><li>a<li><li>c</ol>d", "1. a\n3. c\n\nd"),
        ("<ol><li><ol><li>a</ol><li>b</ol>", "1. 1. a\n\n2. b"),
        ("<ol><li>a<ul><li>b</ul><li>c</ol>", "1. a\n\nb\n\n2. c"),
        (
            "<ul></ul><ol reversed><li>a<ol reversed><li>b</ol><li>c</ol>",
            "2. a\n\n1. b\n\n1. c",
        ),
        ("<ol type=a start=26><li>a<li>b</ol>", "z. a\naa. b"),
        (
            "<ol type=I start=1994><li>a<li type=i>b</ol>",
            "MCMXCIV. a\nmcmxcv. b",
        ),
        ("<ol type=A start=0><li>a<li>b</ol>", "0. a\nA. b"),
        (
            "<ol type=i start=2147483647><li>a<li>b</ol>",
            "2147483647. a\n2147483647. b",
        ),
        ("<li>a", "a"),
    ] {
        assert_eq!(article(html).to_text(), text, "{html}");
    }
}

#[test]
fn ruby_readings_are_left_out() {
    assert_texts(&[
        ("<ruby>図<rt>と</rt>書<rt>しょ</rt></ruby>へ", "図書へ"),
        ("<ruby>漢<rp>(<rt><b>kan</b> <br><rp>)</ruby>字", "漢字"),
        ("<ruby><rb>東<rtc><rt>とう</rt>east</rtc></ruby>京", "東京"),
    ]);
}

#[test]
fn an_image_of_an_emoji_is_that_emoji() {
    assert_texts(&[
        ("I <img alt=❤️> it", "I ❤️ it"),
        ("a<img alt=' 👩🏽‍🍳🇵🇹1️⃣ '>!", "a👩🏽‍🍳🇵🇹1️⃣!"),
        (
            "a <img alt=:tada:> <img alt=';-)'> <img alt=:D>",
            "a :tada: ;-) :D",
        ),
        ("a<img alt='🍞 A loaf'><img alt=1><img alt=''>b", "a b"),
    ]);
}

#[test]
fn padding_goes_and_spelling_stays() {
    for padding in [
        "&#847;&zwnj;&nbsp;",
        "&zwnj;&nbsp;",
        " &zwnj;",
        "&#8199;&#65279;&#847; ",
        "&shy; ",
        "&#8203;",
        "&#10240;",
        "<span>&nbsp;&zwj;&#8288;</span>",
    ] {
        let padding = padding.repeat(40);
        let html = format!("<div>{padding}Sale{padding}</div><p>{padding}<p>Now{padding}");
        assert_eq!(clean(&html).unwrap().to_text(), "Sale\n\nNow", "{html}");
    }
    for word in ["می\u{200c}خواهم", "👨\u{200d}👩\u{200d}👧", "അവന്\u{200d} a"]
    {
        assert_eq!(clean(word).unwrap().to_text(), word);
    }
}
