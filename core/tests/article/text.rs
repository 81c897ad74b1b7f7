use fumehood_core::Policy;

use crate::support::{clean, context};

#[test]
fn plain_text_reads_as_the_article_does() {
    for (html, text) in [
        ("<title>T</title><p hidden>x<p>a", "a"),
        (
            "<section>a</section><section>b</section><form>c</form>d",
            "a\n\nb\n\nc\n\nd",
        ),
        (
            "<ul>\n<li><input type=checkbox> a</li>\n<li>b</li>\n</ul>",
            "a\nb",
        ),
        (
            "<figure><img src=a alt='x > y'><figcaption>b</figcaption></figure>c",
            "b\n\nc",
        ),
        (
            "<table><tr><th>a<th>b<tfoot><tr><td>c<td>d</table>",
            "a\tb\nc\td",
        ),
        (
            "(<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>)",
            "(1 2)",
        ),
        (
            "<pre><code>if a &lt; b:\n    \"c\"\n</code></pre>",
            "if a < b:\n    \"c\"",
        ),
        ("a<iframe src=m title=Map></iframe>b", "a Map b"),
    ] {
        assert_eq!(
            clean(&Policy::article(), &context(), html).to_text(),
            text,
            "{html}"
        );
    }
}
