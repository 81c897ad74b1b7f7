//! Two mails on one page share no name, even if the service gives them no prefix.

use std::collections::{BTreeSet, HashSet};

use fumehood_core::{Context, Policy, PolicyOption, SanitizedHtml, Sanitizer};
use fumehood_fixtures::corpus;

use crate::support::{clean, clean_with, content, context, rules};

const MAIL: &str = "<style>#a.b{top:0}</style><a id=a class=b href=#a>";

fn value<'h>(html: &'h SanitizedHtml, attribute: &str) -> &'h str {
    let after = html
        .as_str()
        .split_once(&format!(" {attribute}=\""))
        .unwrap()
        .1;
    after.split('"').next().unwrap()
}

#[test]
fn ids_and_scopes_differ_with_the_body_and_with_the_context() {
    let mails = [
        clean_with(MAIL, &Context::new()),
        clean_with(&format!("{MAIL}x"), &Context::new()),
        clean_with(MAIL, &Context::new().with_remote_content(true)),
        clean_with(MAIL, &Context::new().with_attachment("a", "/1").unwrap()),
        clean_with(
            MAIL,
            &Context::new().with_base("https://a.example").unwrap(),
        ),
    ];
    for attribute in ["id", "data-fumehood-scope"] {
        let values: HashSet<_> = mails.iter().map(|mail| value(mail, attribute)).collect();
        assert_eq!(values.len(), mails.len(), "{values:?}");
    }
    let id = value(&mails[0], "id");
    assert_eq!(value(&mails[0], "href"), format!("#{id}"));
    assert!(rules(&mails[0]).starts_with(&format!("$ #{id}.")));
    assert_eq!(mails[0], clean_with(MAIL, &Context::new()));
}

#[test]
fn a_mail_cannot_write_the_id_of_another() {
    let victim = clean_with(MAIL, &Context::new());
    let id = value(&victim, "id");
    let forger = clean_with(&format!("<p id={id}>"), &Context::new());
    assert_ne!(value(&forger, "id"), id);
}

/// A sheet that is cheap for its own mail may be costly for another's elements.
#[test]
fn one_sheet_under_one_prefix_still_has_two_scopes() {
    let [one, other] = ["", "<p>"].map(|more| clean(&format!("{MAIL}{more}")));
    let scope = |mail| value(mail, "data-fumehood-scope");
    assert!(scope(&one) != scope(&other) && scope(&one).starts_with("m-"));
}

#[test]
fn no_image_of_a_mail_is_lazy() {
    assert_eq!(
        content(&clean("<img loading=lazy alt=a>")),
        r#"<img alt="a">"#
    );
}

/// The pieces of each tag. Where an attribute goes in an earlier stage, the rest have another order.
fn in_any_order(html: &SanitizedHtml) -> Vec<BTreeSet<&str>> {
    let tags = html.as_str().split(['<', '>']);
    tags.map(|tag| tag.split(' ').collect()).collect()
}

#[test]
#[ignore = "needs FUMEHOOD_CORPUS"]
fn a_repair_with_nothing_to_do_leaves_the_corpus_as_it_was() {
    let repairing = Policy::mail()
        .into_builder()
        .enable([PolicyOption::RevealHiddenBody]);
    let repairing = Sanitizer::new().with_policy(repairing.build().unwrap());
    let context = context().with_remote_content(true);
    for mail in corpus::mails() {
        let repaired = repairing.clean_with(&mail.html, &context).unwrap();
        let plain = clean_with(&mail.html, &context);
        assert!(
            in_any_order(&repaired) == in_any_order(&plain),
            "{}",
            mail.source
        );
    }
}
