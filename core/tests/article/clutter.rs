//! Blank space, line numbers, copy buttons and permalink marks.

use crate::support::{check, check_kept};

#[test]
fn a_run_of_blank_paragraphs_becomes_one() {
    for blank in [
        "<p>&nbsp;</p>",
        "<div><br></div>",
        "<p><span> <b>&nbsp;</b></span></p>",
        "<h2>\u{200b}</h2>",
    ] {
        check(&format!("a{}b", blank.repeat(5)), &format!("a{blank}b"));
        check_kept(&format!("a{blank}b{blank}<hr>{blank}"));
    }
    check_kept(r#"<p>&nbsp;</p><p id="user-content-a">&nbsp;</p>"#);
}

#[test]
fn a_run_of_line_breaks_becomes_two() {
    check(
        "a<br><br> <br>&nbsp;<b><br></b><br>b",
        "a<br><br> &nbsp;<b></b>b",
    );
    check_kept("a<br><br>b<br><br><pre>c<br><br><br>d</pre>");
    check_kept("<ul><li><br></li><li><br></li><li><br></li></ul>");
}

#[test]
fn line_numbers_leave_code() {
    for number in [
        "<span class=ln> 9</span>",
        "<span class='comment LineNumber'>10 </span>",
        "<span class=linenos><a href=#l1>1</a></span>",
        "<span style='user-select:none'>1</span>",
    ] {
        check(
            &format!("<pre>{number}a\n{number}b</pre>"),
            "<pre>a\nb</pre>",
        );
    }
    for gutter in [
        "<td class=gutter><div>1</div><div>2</div>",
        "<td><pre><span class=lnt>1\n</span><span class=lnt>2\n</span></pre>",
        "<td><pre>7<br>8\n9</pre>",
    ] {
        check(
            &format!("<table><tr>{gutter}<td><pre>a</pre></table>"),
            "<table><tbody><tr><td><pre>a</pre></td></tr></tbody></table>",
        );
    }
}

#[test]
fn other_numbers_stay() {
    check("<pre class=line-numbers>1 2</pre>", "<pre>1 2</pre>");
    check(
        "<pre><span class=ln>ln 2</span>",
        "<pre><span>ln 2</span></pre>",
    );
    check("<p><span class=ln>5</span>", "<p><span>5</span></p>");
    for (first, second) in [
        ("1", "<pre>a</pre>"),
        ("<pre>1\n3</pre>", "<pre>a</pre>"),
        ("<pre>1\n2</pre>", "a"),
    ] {
        check_kept(&format!(
            "<table><tbody><tr><td>{first}</td><td>{second}</td></tr></tbody></table>"
        ));
    }
}

#[test]
fn copy_buttons_go() {
    check("<pre>a<button>Kopieren</button></pre>", "<pre>a</pre>");
    for button in [
        "<button> <span>Copy code</span></button>",
        "<button class=btn-clipboard>Copier</button>",
        "<button aria-label='Copy to clipboard'>📋</button>",
        "<div class=code-copy>Copied!</div>",
        "<a role=button>COPY</a>",
        "<clipboard-copy>Copy</clipboard-copy>",
    ] {
        check(
            &format!("<div>{button}<pre>a</pre>{button}</div>"),
            "<div><pre>a</pre></div>",
        );
    }
    check(
        "<div class=copy>Copy the file first.</div>",
        "<div>Copy the file first.</div>",
    );
    check(
        "<p>Press <button>Copy</button> now",
        "<p>Press Copy now</p>",
    );
}

#[test]
fn permalink_marks_go() {
    for link in [
        "<a href=#t>#</a>",
        "<a href='https://example.org/blog/post/#t'> ¶ </a>",
        "<a href=#t><span>🔗</span></a>",
        "<a href=#t>\u{200b}</a>",
        "<a href=#t class=header-link><span class=sr-only>Permalink</span><i></i></a>",
    ] {
        check(
            &format!("<h2>{link}Tools</h2><h3>Rope{link}</h3>"),
            "<h2>Tools</h2><h3>Rope</h3>",
        );
    }
    check(
        "<h2>Tools<a id=t href=#t>§</a></h2>",
        r#"<h2>Tools<a id="user-content-t"></a></h2>"#,
    );
    check("<p>A<a class=headerlink href=#t>¶</a>", "<p>A</p>");
}

#[test]
fn other_links_in_headings_stay() {
    check(
        "<h2><a class=anchor href=#t>Tools</a></h2>",
        r##"<h2><a href="#user-content-t">Tools</a></h2>"##,
    );
    for html in [
        r##"<h2><a href="#user-content-digits">#</a></h2>"##,
        r##"<h2>Tools<a href="#user-content-n">1</a></h2>"##,
        r#"<h2>See <a href="~/law">§</a></h2>"#,
        r##"<p>See <a href="#user-content-s">§</a></p>"##,
    ] {
        check_kept(html);
    }
}
