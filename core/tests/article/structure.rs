//! Formulas, code, lists, alignment, and blocks.

use crate::support::{check, check_kept};

#[test]
fn presentation_mathml_stays() {
    check_kept(
        r#"<math display="block"><munderover><mo stretchy="false">∑</mo><mi mathvariant="bold">i</mi><mn>9</mn></munderover><mtable><mtr><mtd><mtext>if</mtext><mspace width="1em"></mspace></mtd></mtr></mtable><mmultiscripts><mi>a</mi><mprescripts></mprescripts><none></none><mn>1</mn></mmultiscripts></math>"#,
    );
    check(
        "<MATH xmlns='http://www.w3.org/1998/Math/MathML' href=javascript:a()><MI onclick=a()>x</MI><mspace/><mo>&lt;</mo></MATH>",
        "<math><mi>x</mi><mspace></mspace><mo>&lt;</mo></math>",
    );
}

#[test]
fn a_formula_shows_once() {
    for annotation in [
        "<ANNOTATION encoding=TeX>\\x</ANNOTATION>",
        "<annotation-xml encoding=MathML-Content><ci>x</ci></annotation-xml>",
        "<annotation-xml encoding=text/html><p>x<img src=a></p></annotation-xml>",
    ] {
        check(
            &format!("<math><semantics><mi>x</mi>{annotation}</semantics></math>."),
            "<math><mi>x</mi></math>.",
        );
    }
    let spans = "<span class=katex-html aria-hidden=true><span>x</span></span>";
    check(
        &format!("<math><mi>x</mi></math>{spans}"),
        "<math><mi>x</mi></math>",
    );
    check(spans, "<span><span>x</span></span>");
}

#[test]
fn a_formula_holds_no_html() {
    check(
        "<math><mtext>a <b>b</b><img src=c></mtext></math>",
        "<math><mtext>a b</mtext></math>",
    );
    check(
        "<math><mtext><table><mglyph><style><img src=x onerror=a()></style></table></mtext></math>",
        "<math><mtext></mtext></math>",
    );
}

#[test]
fn words_in_elements_with_foreign_names_stay() {
    check(
        "A List<list>, a <text>text</text> and <mi>x</mi>",
        "A List, a text and x",
    );
}

#[test]
fn code_keeps_only_its_language() {
    check(
        "<pre class='x language-c++'><CODE CLASS='hljs\tLanguage-C# language-'>a</CODE></pre><code class=x></code><p class=language-c>",
        r#"<pre class="language-c++"><code class="language-C#">a</code></pre><code></code><p></p>"#,
    );
}

#[test]
fn only_checkboxes_stay_and_always_disabled() {
    // ammonia alone would add the two in either order.
    for _ in 0..20 {
        check(
            "<INPUT TYPE=CheckBox CHECKED name=a form=b onclick=c()>",
            r#"<input type="checkbox" checked="" disabled="">"#,
        );
    }
    check(
        "<input><input type=password><input type=image src=a><input type=hidden>",
        "",
    );
}

#[test]
fn direction_and_numbering_stay_as_attributes_or_from_styles() {
    check_kept(
        r#"<ol dir="RTL" start="-2" reversed="" type="A"><li value="4" type="i">a</li></ol><bdi dir="auto">b</bdi>"#,
    );
    check("<p dir=ltr style='Direction: RTL'>", r#"<p dir="rtl"></p>"#);
    check(
        "<ol style='list-style-type:upper-roman'></ol><ol style='list-style:inside lower-alpha'></ol>",
        r#"<ol type="I"></ol><ol type="a"></ol>"#,
    );
}

#[test]
fn of_a_style_only_the_alignment_stays() {
    for style in [
        "TEXT-ALIGN : Center ;",
        "color:red;text-align:center !important;text-align:left",
        "text-align:-webkit-center",
        r"margin:0;text-ali\67n:center",
    ] {
        check(
            &format!("<h2 style='{style}'>"),
            r#"<h2 style="text-align:center"></h2>"#,
        );
    }
    // ammonia's own style filter has overflowed its stack on these.
    let nested = format!("text-align:{}", "a(".repeat(100_000));
    for style in [
        "text-align:url(a)",
        "text-align:center url(a)",
        "x-text-align:left",
        "é\\é/*é",
        "/*/",
        &nested,
    ] {
        check(&format!("<p style='{style}'>"), "<p></p>");
    }
    check_kept(r#"<p align="right">a</p>"#);
}

#[test]
fn blocks_stay_apart() {
    for tag in
        "section article aside nav header footer main address hgroup figure details".split(' ')
    {
        check_kept(&format!("<{tag}>a</{tag}><{tag}>b</{tag}>"));
    }
    for tag in ["form", "fieldset", "search"] {
        check(&format!("a<{tag}>b</{tag}>c"), "a<div>b</div>c");
    }
    for tag in ["legend", "button", "marquee", "textarea"] {
        check(
            &format!("<p>a<{tag}>b</{tag}>c<p><{tag}>d</{tag}><p>e"),
            "<p>a\nb\nc</p><p>d</p><p>e</p>",
        );
    }
    check("<select><option>a<option>b</select>", "a b");
    check(
        "<menu><li>a</menu><xmp><b></xmp>",
        "<ul><li>a</li></ul><pre>&lt;b&gt;</pre>",
    );
    check("un<font>believ</font>able", "unbelievable");
}

#[test]
fn one_clean_settles_what_a_second_parse_would_change() {
    for (html, expected) in [
        ("<pre>\n\n\na\n</pre>", "<pre>a\n</pre>"),
        ("<pre><font>\n\n</font>&#13;\na</pre>", "<pre>a</pre>"),
        (
            "<p title='a&#13;b'>a&#13;b\r\nc",
            "<p title=\"a\nb\">a\nb\nc</p>",
        ),
        ("\u{FEFF}\u{FEFF}<font>\u{FEFF}a", "a"),
        ("<h1><font><h2>a</h2></font></h1>", "<h1></h1><h2>a</h2>"),
        (
            "<a href=a>x<object><a href=b>y</a></object></a>",
            r#"<a href="~/a">x</a><a href="~/b">y</a>"#,
        ),
        (
            "<p>a<button><ul><li>b</ul></button>",
            "<p>a</p><ul><li>b</li></ul>",
        ),
    ] {
        check(html, expected);
    }
}
