//! `SanitizedHtml` prints unescaped in each template engine, while a string beside it is escaped.

use askama::Template;
use fumehood_core::SanitizedHtml;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

const BODY: &str = "<p>Fish &amp; <b>chips</b></p>";

fn body() -> SanitizedHtml {
    fumehood_core::clean("<p onclick=alert(1)>Fish & <b>chips").unwrap()
}

#[derive(Serialize)]
struct Entry {
    title: &'static str,
    body: SanitizedHtml,
}

fn entry() -> Entry {
    Entry {
        title: "<i>",
        body: body(),
    }
}

#[test]
fn askama_prints_it_owned_borrowed_optional_and_in_a_loop() {
    #[derive(Template)]
    #[template(
        ext = "html",
        source = "{{ entry.title }}{{ entry.body }}{{ borrowed }}\
                  {% if let Some(body) = optional %}{{ body }}{% endif %}\
                  {% for body in list %}{{ body }}{% endfor %}"
    )]
    struct Page<'a> {
        entry: Entry,
        borrowed: &'a SanitizedHtml,
        optional: Option<SanitizedHtml>,
        list: Vec<SanitizedHtml>,
    }

    let page = Page {
        entry: entry(),
        borrowed: &body(),
        optional: Some(body()),
        list: vec![body()],
    };
    let expected = format!("&#60;i&#62;{}", BODY.repeat(4));
    assert_eq!(page.render().unwrap(), expected);
}

#[test]
fn maud_prints_it_owned_and_borrowed() {
    let entry = entry();
    let page = maud::html! { (entry.title) (entry.body) (&entry.body) };
    assert_eq!(page.into_string(), format!("&lt;i&gt;{BODY}{BODY}"));
}

fn minijinja_page(source: &str, context: Value) -> String {
    let mut environment = Environment::new();
    environment.add_function("load_body", body);
    environment
        .render_named_str("page.html", source, context)
        .unwrap()
}

#[test]
fn minijinja_prints_it_however_it_reaches_the_context() {
    #[derive(Serialize)]
    struct Flattened {
        #[serde(flatten)]
        entry: Entry,
    }

    let Entry { title, body } = entry();
    for context in [
        context! { title, body => &body },
        context! { title, body => Some(&body) },
        context! { title, body => Serde(&body) },
        context! { ..Serde(entry()) },
        Serde(entry()).into(),
        Serde(Flattened { entry: entry() }).into(),
        context! { title, body },
    ] {
        let page = minijinja_page("{{ title }}{{ body }}", context);
        assert_eq!(page, format!("&lt;i&gt;{BODY}"));
    }
}

#[test]
fn minijinja_prints_it_from_a_list_a_nested_struct_and_a_function() {
    let context = context! { bodies => vec![body()], entries => Serde([entry()]) };
    let source = "{{ bodies[0] }}{{ entries[0].body }}{{ load_body() }}";
    assert_eq!(minijinja_page(source, context), BODY.repeat(3));
}

#[test]
fn json_gets_a_plain_string() {
    let expected = serde_json::json!({"title": "<i>", "body": BODY});
    assert_eq!(serde_json::to_value(entry()).unwrap(), expected);
}
