//! Finding an entry and reading it, on a desktop and on a phone.

use std::fs;

use fumehood_fixtures::chromium::Chromium;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Reader, assert_contains, id};

/// JavaScript for whether the element that `selector` finds is what shows at its own centre.
fn is_in_view(selector: &str) -> String {
    format!(
        "(element => {{
            const box = element.getBoundingClientRect();
            const centre = [box.x + box.width / 2, box.y + box.height / 2];
            return element.contains(document.elementFromPoint(...centre));
        }})(document.querySelector('{selector}'))"
    )
}

fn long_rows() -> impl Iterator<Item = Value> {
    (0..60).map(|n| json!({"title": format!("Row {n}"), "html": "<p>A paragraph.".repeat(200)}))
}

fn follow(browser: &mut Chromium, selector: &str) {
    let url = browser.evaluate(&format!("document.querySelector('{selector}').href"));
    browser.open(url.as_str().unwrap());
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_the_list_keeps_its_place_beside_an_entry() {
    let reader = Reader::start(&[], long_rows());
    let mut browser = Chromium::start();
    browser.open(&reader.url("/entries?page=2"));
    follow(&mut browser, "#entry-58 a");
    assert_eq!(
        browser.evaluate(&is_in_view("#entry-58 [aria-current]")),
        true
    );
    assert_eq!(browser.evaluate(&is_in_view("#entry-31")), false);
    assert_eq!(browser.evaluate(&is_in_view("h1")), true);
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_the_way_back_is_in_view_and_leads_to_the_same_place() {
    let reader = Reader::start(&[], long_rows());
    let mut browser = Chromium::start();
    browser.become_phone();
    browser.open(&reader.entry_url(50));
    for selector in ["h1", ".bar a", ".step"] {
        assert_eq!(browser.evaluate(&is_in_view(selector)), true, "{selector}");
    }
    follow(&mut browser, ".bar a");
    assert_eq!(browser.evaluate(&is_in_view("#entry-50")), true);
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_wide_table_scrolls_alone() {
    let html = format!("<p>Prose<table><tr>{}</table>", "<td>Column".repeat(40));
    let reader = Reader::start(&[], [json!({"html": html})]);
    let mut browser = Chromium::start();
    browser.become_phone();
    browser.open(&reader.entry_url(id::FIRST_IMPORTED));
    let scrolling = "[...document.querySelectorAll('html, main, article, table')]
        .filter(element => element.scrollWidth > 375).map(element => element.localName)";
    assert_eq!(browser.evaluate(scrolling), json!(["table"]));
}

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_right_to_left_titles_and_bodies_run_right_to_left() {
    let row = json!({"title": "שלום!", "html": "<p>הספרייה פתוחה.<ul><li>היום</ul>"});
    let reader = Reader::start(&[], [row]);
    let mut browser = Chromium::start();
    for (id, direction) in [(id::FIRST_IMPORTED, "rtl"), (id::PENDULUM, "ltr")] {
        browser.open(&reader.entry_url(id));
        for selector in ["h1", "[aria-current]", "article p"] {
            let style = format!("getComputedStyle(document.querySelector('{selector}'))");
            assert_eq!(browser.evaluate(&(style + ".direction")), direction);
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_arabic_article_that_starts_with_a_latin_word_runs_right_to_left() {
    let html = "<p>iPhone هو الهاتف الجديد<ul><li>USB-C منفذ</ul><pre>cargo install fumehood</pre>";
    let reader = Reader::start(&[], [json!({"title": "iPhone الجديد", "html": html})]);
    let mut browser = Chromium::start();
    browser.open(&reader.entry_url(id::FIRST_IMPORTED));
    let first_letters =
        "[...document.querySelectorAll('h1, article :is(p, li, pre)')].map(block => {
        const [letter, box] = [document.createRange(), block.getBoundingClientRect()];
        letter.setStart(block.firstChild, 0);
        letter.setEnd(block.firstChild, 1);
        return letter.getBoundingClientRect().x > box.x + box.width / 2 ? 'right' : 'left';
    })";
    assert_eq!(
        browser.evaluate(first_letters),
        json!(["right", "right", "right", "left"])
    );
}

#[test]
#[ignore = "needs Chromium"]
fn on_the_narrowest_phone_a_thread_fits_and_its_quotes_unfold() {
    let reader = Reader::start(&[], []);
    let mut browser = Chromium::start();
    browser.become_phone_of_width(320);
    let too_wide = "[...document.querySelectorAll('html, .bar, main, .letter, .fumehood-mail')]
        .filter(box => box.scrollWidth > Math.min(box.clientWidth, 320)).map(box => box.className)";
    for path in ["/inbox", "/inbox/0", "/inbox/4", "/inbox/1"] {
        browser.open(&reader.url(path));
        assert_eq!(browser.evaluate(too_wide), json!([]), "{path}");
    }
    let shape =
        "(img => [img.naturalWidth, Math.round(img.width / img.height)])(document.images[0])";
    assert_eq!(browser.evaluate(shape), json!([480, 3]));

    let questions = "document.body.innerText.split('Saturday or Sunday?').length - 1";
    assert_eq!(browser.evaluate(questions), 1);
    browser.evaluate("document.querySelector('summary').click()");
    assert_eq!(browser.evaluate(questions), 2);
    assert_eq!(browser.evaluate(too_wide), json!([]));
}

fn narrowest_phone() -> Chromium {
    let mut browser = Chromium::start();
    browser.become_phone_of_width(320);
    browser
}

fn text_of(browser: &mut Chromium, selector: &str) -> String {
    let text = browser.evaluate(&format!("document.querySelector('{selector}').innerText"));
    text.as_str().unwrap().to_owned()
}

fn type_into(browser: &mut Chromium, selector: &str, text: &str) {
    browser.evaluate(&format!(
        "document.querySelector('{selector}').select();
         document.execCommand('insertText', false, {})",
        json!(text)
    ));
}

/// Submits a form, and opens the page that it leads to. It goes by way of a frame, whose load a script
/// can wait for.
fn submit(browser: &mut Chromium, selector: &str) {
    let url = browser.evaluate(&format!(
        "new Promise(done => {{
            const frame = document.createElement('iframe');
            const form = document.querySelector('{selector}');
            frame.name = form.target = 'answer';
            document.body.append(frame);
            frame.onload = () => done(frame.contentWindow.location.href);
            form.requestSubmit();
        }})"
    ));
    browser.open(url.as_str().unwrap());
}

/// On the narrowest phone.
fn open_body(html: &str) -> (Reader, Chromium) {
    let (reader, mut browser) = (
        Reader::start(&[], [json!({"html": html})]),
        narrowest_phone(),
    );
    browser.open(&reader.entry_url(id::FIRST_IMPORTED));
    (reader, browser)
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_search_leads_through_its_results_and_back() {
    let row =
        |n| json!({"title": format!("Row {n}"), "html": if n % 2 == 0 { "Café" } else { "Tea" }});
    let reader = Reader::start(&[], (0..100).map(row));
    let mut browser = narrowest_phone();
    browser.open(&reader.url("/entries?page=3"));
    type_into(&mut browser, ".search input", "\"cafe\" & row");
    submit(&mut browser, ".search");
    assert_contains(&text_of(&mut browser, ".range"), "1–30 of 50");

    follow(&mut browser, "[rel=next]");
    follow(&mut browser, ".item");
    assert_eq!(text_of(&mut browser, "h1"), "Row 60");
    follow(&mut browser, ".step:last-child");
    assert_eq!(text_of(&mut browser, "h1"), "Row 62");
    follow(&mut browser, ".bar a");
    assert_contains(&text_of(&mut browser, ".range"), "31–50 of 50");

    type_into(&mut browser, ".pager input", "1");
    submit(&mut browser, ".pager");
    assert_contains(&text_of(&mut browser, ".range"), "1–30 of 50");
    follow(&mut browser, ".range a");
    assert_eq!(text_of(&mut browser, ".range"), "1–30 of 106");
}

#[test]
#[ignore = "needs Chromium"]
fn the_pager_stays_under_the_finger_on_every_page_however_far_it_has_scrolled() {
    let reader = Reader::start(&[], (0..300).map(|n| json!({"html": n.to_string()})));
    let places = "[...document.querySelectorAll('.pager > :not([type=hidden])')]
        .map(control => control.getBoundingClientRect()).map(box => [box.x, box.y, box.width])";
    for (mut browser, paths) in [
        (narrowest_phone(), &["/entries"][..]),
        (Chromium::start(), &["/entries", "/entries/1"]),
    ] {
        for path in paths {
            browser.open(&reader.url(path));
            let first = browser.evaluate(places);
            assert_eq!(first.as_array().unwrap().len(), 5);
            for page in [2, 10, 11] {
                browser.open(&reader.url(&format!("{path}?page={page}")));
                assert_eq!(browser.evaluate(places), first, "{path}: {page}");
                browser.evaluate("document.querySelector('.list li:last-child').scrollIntoView()");
                assert_eq!(browser.evaluate(places), first, "{path}: {page}");
                assert_eq!(browser.evaluate(&is_in_view(".pager a:last-of-type")), true);
            }
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn paging_or_searching_the_sidebar_leaves_the_entry_or_the_mail_open() {
    let folder = TempDir::new().unwrap();
    let mails = (0..40).map(|n| format!("From \nSubject: Mail {n}\n\nHello\n"));
    fs::write(
        folder.path().join("a.mbox"),
        mails.collect::<Vec<_>>().concat(),
    )
    .unwrap();
    let reader = Reader::start_in(folder, &["--import", "a.mbox"], long_rows());
    let mut browser = Chromium::start();
    for path in ["/inbox/1", "/entries/1"] {
        browser.open(&reader.url(path));
        let open = text_of(&mut browser, "main");
        follow(&mut browser, ".sidebar [rel=next]");
        assert!(text_of(&mut browser, ".range").starts_with("31–"));
        assert_eq!(text_of(&mut browser, "main"), open);
    }
    type_into(&mut browser, ".search input", "row 59");
    submit(&mut browser, ".search");
    assert_contains(&text_of(&mut browser, ".list"), "Row 59");
    assert_eq!(text_of(&mut browser, "h1"), "Why a pendulum keeps time");
}

#[test]
#[ignore = "needs Chromium"]
fn on_the_narrowest_phone_both_arrows_are_on_the_screen_and_no_page_is_too_wide() {
    let (reader, mut browser) = (Reader::start(&[], long_rows()), narrowest_phone());
    let right_edge = "Math.max(document.documentElement.scrollWidth, ...[...document
        .querySelectorAll('.bar a, .controls *')].map(own => own.getBoundingClientRect().right))";
    for path in ["/entries", "/entries?q=nothing", "/digest", "/entries/2"] {
        browser.open(&reader.url(path));
        assert_eq!(browser.evaluate(right_edge), 320, "{path}");
    }
    for arrow in [".step:first-child", ".step:last-child"] {
        assert_eq!(browser.evaluate(&is_in_view(arrow)), true);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_cell_keeps_its_own_alignment_or_its_rows() {
    let (_reader, mut browser) = open_body(
        "<table><tr><th>a<th align=center>b<td>c<td align=right>d<tr align=right><th>e<td>f</table>",
    );
    let alignments = "[...document.querySelectorAll('th, td')]
        .map(cell => getComputedStyle(cell).textAlign.replace('-webkit-', '')).join(' ')";
    assert_eq!(
        browser.evaluate(alignments),
        "start center start right right right"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_figure_has_the_whole_column() {
    let (_reader, mut browser) = open_body("<figure><figure><figcaption>A net</figure></figure>");
    let widths =
        "[...document.querySelectorAll('article, figcaption')].map(own => own.clientWidth)";
    assert_eq!(browser.evaluate(widths), json!([288, 288]));
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_a_drawing_and_a_player_fit_the_column() {
    let (_reader, mut browser) = open_body(
        "<svg width=900 height=300 viewBox='0 0 900 300'><rect width=900 height=300 /></svg>\
         <audio src=https://example.org/a.mp3></audio>",
    );
    let sizes = "const of = name => document.querySelector(name);
        [of('article').scrollWidth, of('article svg').clientHeight, of('audio').clientWidth]";
    assert_eq!(browser.evaluate(sizes), json!([288, 96, 288]));
}

#[test]
#[ignore = "needs Chromium"]
fn a_long_list_number_is_not_cut_off() {
    for list in [
        "<ol start=1000000><li>Item".to_owned(),
        "<ol><li value=12345><p>Item".to_owned(),
        format!("<ol type=I>{}", "<li>Item".repeat(38)),
        format!("<ol>{}", "<li>Item".repeat(1000)),
    ] {
        let (_reader, mut browser) = open_body(&list);
        // The number stands just before the text, and has a width of its own only outside the item.
        let spare_pixels = "const item = document.querySelector('article li:last-child');
            const text = document.createRange();
            text.selectNodeContents(item.querySelector('p') ?? item);
            const box = text.getBoundingClientRect();
            box.y - item.getBoundingClientRect().y > 10 ? -1 : box.x
                - (parseFloat(getComputedStyle(item, '::marker').width) || 0)
                - document.querySelector('article').getBoundingClientRect().x";
        let spare_pixels = browser.evaluate(spare_pixels).as_f64().unwrap();
        assert!(spare_pixels >= 0.0, "{list:.30}: {spare_pixels}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn an_empty_body_has_a_note_and_a_lone_picture_has_none() {
    let bodies = [
        "",
        "<p>&nbsp;</p><script>x()</script>",
        "<img src=a.png>",
        "x",
    ];
    let rows = bodies.map(|html| json!({"base": "https://blog.example/a", "html": html}));
    let (reader, mut browser) = (Reader::start(&[], rows), Chromium::start());
    let note = json!("There is nothing to show here. Read the original");
    for (id, expected) in (id::FIRST_IMPORTED..).zip([&note, &note, &Value::Null, &Value::Null]) {
        browser.open(&reader.entry_url(id));
        assert_eq!(
            &browser.evaluate("document.querySelector('.note')?.innerText"),
            expected
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_digest_keeps_a_template_whether_or_not_it_was_saved() {
    let (reader, mut browser) = (Reader::start(&[], []), Chromium::start());
    let come_back = |browser: &mut Chromium| {
        follow(browser, ".bar a");
        browser.open(&reader.url("/digest"));
        browser.evaluate("document.querySelector('textarea').value")
    };
    let template = "\n{{ total }} </textarea>entries";
    browser.open(&reader.url("/digest"));
    type_into(&mut browser, "textarea", template);
    assert_eq!(come_back(&mut browser), template);

    submit(&mut browser, "form");
    assert_eq!(browser.evaluate("localStorage.length"), 0);
    assert_eq!(come_back(&mut browser), template);
    assert_eq!(text_of(&mut browser, "article"), "6 entries");
}

#[test]
#[ignore = "needs Chromium"]
fn the_digest_prints_no_missing_site_and_has_a_page_for_a_bad_number() {
    let reader = Reader::start(&[], [json!({"title": "From nowhere", "html": "x"})]);
    let mut browser = Chromium::start();
    browser.open(&reader.url("/digest"));
    assert_eq!(
        text_of(&mut browser, "article li:last-child"),
        "From nowhere"
    );
    browser.open(&reader.url("/digest?page=two"));
    assert_eq!(text_of(&mut browser, "h1"), "There is no such page.");
    assert_eq!(browser.evaluate(&is_in_view("main a")), true);
}
