//! Bodies that are plain text, and bare URLs.

use crate::support::{check, check_kept};

#[test]
fn a_body_with_no_tags_keeps_its_lines() {
    check(
        "\na\r\nb &amp; c\n \n\n d < e\n",
        "<p>a<br>b &amp; c</p><p>d &lt; e</p>",
    );
    check("a List<T>\nb", "<p>a List<br>b</p>");
    check_kept("\none line\n");
    check_kept("a\n\n<b>b</b>");
    check("<font>a\n\nb</font>", "a  b");
}

#[test]
fn bare_urls_become_links() {
    for (before, url, after) in [
        ("See ", "https://example.net/a", ". Then"),
        ("(", "http://example.net/a_(b)", ")"),
        ("&lt;", "https://example.net/?a=1&amp;b=2", "&gt;"),
        ("\"", "https://example.net", "\""),
        ("“", "https://example.net/é", "”"),
        ("见", "https://example.net/a", "。后"),
        ("", "https://example.net/a", "&nbsp;b"),
    ] {
        let expected = format!(r#"{before}<a href="{url}">{url}</a>{after}"#);
        check(&format!("{before}{url}{after}"), &expected);
    }
    check(
        "www.example.net, HTTPS://example.net/?utm_source=a",
        r#"<a href="https://www.example.net">www.example.net</a>, <a href="https://example.net/">HTTPS://example.net/?utm_source=a</a>"#,
    );
    check(
        "a\nhttps://example.net/",
        r#"<p>a<br><a href="https://example.net/">https://example.net/</a></p>"#,
    );
}

#[test]
fn an_address_is_found_wherever_its_text_is_cut() {
    for (url, href) in [
        ("http://example.net/", "http://"),
        ("www.example.net/", "https://www."),
    ] {
        for gap in ["<!---->", "<font>", "<span hidden>a</span>"] {
            for (at, _) in url.char_indices() {
                let (start, end) = url.split_at(at);
                let link = format!(r#"<a href="{href}example.net/">{url}</a>"#);
                check(&format!("<p>{start}{gap}{end}"), &format!("<p>{link}</p>"));
            }
        }
    }
    check(
        "<h2>www<a href=#a>#</a>.example.net</h2>",
        r#"<h2><a href="https://www.example.net">www.example.net</a></h2>"#,
    );
}

#[test]
fn other_text_is_not_linked() {
    for html in [
        "<code><b>https://example.net/</b></code><pre>https://example.net/</pre><kbd>www.example.net</kbd>",
        r#"<a href="~/a"><b>https://example.net/</b></a>"#,
        "<math><mtext>https://example.net/</mtext></math>",
        "javascript://example.net/%0Aa() main.rs https:// xhttp://example.net a@www.example.net www.zip",
        "https://example.net/cut-sho… http://example.net:99999/",
    ] {
        check_kept(html);
    }
}
