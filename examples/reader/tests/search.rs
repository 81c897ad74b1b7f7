//! Search, over HTTP on loopback.

mod support;

use serde_json::json;
use support::{Reader, assert_contains, id};

fn reader_of(bodies: &[&str]) -> Reader {
    Reader::start(&[], bodies.iter().map(|html| json!({"html": html})))
}

#[test]
fn a_word_is_found_however_it_is_typed_and_in_any_script() {
    let cases = [
        ("Crème brûlée", "CREME brulee"),
        ("A naive facade", "naïve fac\u{327}ade"),
        ("Straße nach Łódź", "strasse lodz"),
        ("Ο ΔΡΌΜΟΣ", "δρομος"),
        ("Ёлка", "елка"),
        ("مَكْتَبَة كبيرة", "مكتبة"),
        ("שָׁלוֹם", "שלום"),
        ("我们在北京吃饺子", "北京"),
        ("黒猫が寝ている", "猫"),
        ("新しいＲｕｓｔのパッケージ", "rust ﾊﾟｯｹｰｼﾞ"),
        ("서울시립도서관에서", "도서관"),
        ("ฉันชอบกินข้าวผัด", "ข้าว"),
        ("हिन्दी भाषा", "हिन्दी"),
        ("Un<b>break</b>&shy;able", "unbreakable"),
        ("Sourdough starters", "sourd"),
    ];
    let reader = reader_of(&cases.map(|(body, _)| body));
    for (id, (_, search)) in (id::FIRST_IMPORTED..).zip(cases) {
        assert_eq!(reader.search(search), [id], "{search}");
    }
    assert_eq!(reader.search("京北"), [0; 0]);
}

#[test]
fn nothing_that_a_user_types_is_syntax() {
    let reader = reader_of(&["Rye AND spelt, NOT e-mail or C++ near title:x", "spelt rye"]);
    let first = id::FIRST_IMPORTED;
    for search in [
        "rye AND",
        "rye NOT spelt",
        "OR rye",
        "NEAR(title",
        "-rye e-mail*",
        "^rye c++",
        "title:x",
        "\"rye and",
        "“and spelt”",
        "rye\0and",
        "{rye}: 'and'; --",
    ] {
        assert_eq!(reader.search(search), [first], "{search}");
    }
    assert_eq!(reader.search("\"spelt rye\""), [first + 1]);
    assert_eq!(reader.search("spelt r#"), [0; 0]);
    for search in ["\"", "\"\"", "*", "-", "()", "\u{301}", "🍞"] {
        assert_eq!(reader.search(search), [0; 0], "{search}");
    }
    assert_eq!(reader.search("  ").len(), 8);
    assert_eq!(reader.get("/entries?q=%ff").status, 200);
}

#[test]
fn a_search_stays_text_and_has_a_limit() {
    let reader = Reader::start(&[], []);
    let page = reader.get("/entries/1?q=%22%3E%3Cimg+src%3Dx%3E%26page%3D9%23");
    assert!(!page.body.contains("<img src=x>"));
    assert_contains(
        &page.body,
        "q=%22%3E%3Cimg+src%3Dx%3E%26page%3D9%23#entry-1",
    );

    assert_eq!(reader.search(&"猫 ".repeat(100)), [0; 0]);
    let page = reader.get(&format!("/entries?q={}", "a".repeat(201)));
    assert_eq!(page.status, 400);
    assert_contains(&page.body, "up to 200 characters");
}

#[test]
fn what_shows_is_found_with_titles_first() {
    let rows = [
        json!({"html": "<p title=millet>barley<script>millet</script><p hidden>millet"}),
        json!({"title": "Barley", "base": "https://grains.example/a", "html": "A grain"}),
    ];
    let (reader, first) = (Reader::start(&[], rows), id::FIRST_IMPORTED);
    assert_eq!(reader.search("barley"), [first + 1, first]);
    assert_eq!(reader.search("grains.example"), [first + 1]);
    assert_eq!(reader.search("millet"), [0; 0]);
}
