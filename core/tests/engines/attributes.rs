//! Attributes under policies that the default one does not reach: source sets, formulas, and values
//! that the policy's attribute function rewrites.

use fumehood_core::{Context, Engine, Policy};

use crate::properties::{Pass, clean, unhurried};

/// Both engines clean each body to the markup beside it.
fn assert_all(policy: &Policy, cases: &[(&str, &str)]) {
    let (auto, context) = (unhurried(policy), Context::new());
    let reference = auto.clone().with_engine(Engine::Reference);
    for &(body, expected) in cases {
        assert_eq!(clean(body, &reference, &context).0, expected, "{body}");
        let cleaned = clean(body, &auto, &context);
        assert_eq!(cleaned, (expected.to_owned(), Pass::Accepted), "{body}");
    }
}

fn with_formulas() -> Policy {
    let builder = Policy::default().into_builder();
    builder.allow_tags(["math", "mi"]).build().unwrap()
}

fn with_source_sets() -> Policy {
    let builder = Policy::default().into_builder();
    let builder = builder.allow_global_attributes(["cite", "srcset"]);
    builder.build().unwrap()
}

#[test]
fn an_attribute_has_a_prefix_only_in_a_formula() {
    let policy = with_formulas();
    let prefixed = ("<math xml:lang=en>", r#"<math xml:lang="en"></math>"#);
    assert_all(&policy, &[prefixed]);
    assert_all(
        &policy,
        &[
            ("<p xml:lang=en>", "<p></p>"),
            ("<math lang=en>", r#"<math lang="en"></math>"#),
        ],
    );
}

#[test]
fn a_prefix_allows_no_name_with_a_quote_or_a_control_character() {
    let builder = Policy::default().into_builder();
    let policy = builder.allow_attribute_prefixes(["data-"]).build().unwrap();
    for odd in ['"', '\'', '<', '\u{1}'] {
        let body = format!("<p data-a{odd}=1 data-é:b=2>");
        assert_all(&policy, &[(&body, r#"<p data-é:b="2"></p>"#)]);
    }
}

#[test]
fn a_formula_holds_only_what_mathml_names() {
    assert_all(
        &with_formulas(),
        &[(
            "<math><mi>a</mi><mo>b</mo><q>gone</q><svg>gone</svg></math><q>c",
            "<math><mi>a</mi>b</math><q>c</q>",
        )],
    );
}

#[test]
fn odd_descriptors_are_read_as_ammonia_reads_them() {
    assert_all(
        &with_source_sets(),
        &[
            ("<img srcset='a +1w, b'>", r#"<img srcset="a 1w, b">"#),
            ("<img srcset='javascript:a +1w, b'>", "<img>"),
            ("<img srcset='javascript:a 0w, b'>", r#"<img srcset="b">"#),
        ],
    );
}

#[test]
fn one_bad_url_takes_its_whole_source_set() {
    assert_all(
        &with_source_sets(),
        &[
            ("<img srcset='a 1x,b 2x'>", r#"<img srcset="a 1x, b 2x">"#),
            ("<img srcset='a 1x,javascript:b 2x'>", "<img>"),
        ],
    );
}

/// ammonia checks `cite` on a `q`, and leaves it to the attribute function on an `a`.
#[test]
fn only_what_the_attribute_function_drops_changes_the_order() {
    assert_all(
        &with_source_sets(),
        &[
            (
                "<q cite=javascript:a lang=b title='<'>",
                r#"<q lang="b" title="&lt;"></q>"#,
            ),
            (
                "<a cite=javascript:a lang=b title=c>",
                r#"<a rel="noopener noreferrer" lang="b" title="c"></a>"#,
            ),
        ],
    );
}

#[test]
fn forced_attributes_stand_in_one_order() {
    assert_all(
        &Policy::article(),
        &[(
            "<video></video><input checked type=CHECKBOX>",
            r#"<video controls=""></video><input checked="" type="checkbox" disabled="">"#,
        )],
    );
}
