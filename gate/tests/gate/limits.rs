//! Each limit on markup admits a body at it, and rejects one just past it.

use fumehood_gate::limits::*;
use fumehood_gate::{Nesting, Outline, Rejection, Shape, Terms, Writer};

use crate::support::{GATE, nested, verify};

#[track_caller]
fn assert_limit(limit: usize, body: impl Fn(usize) -> String) {
    assert_eq!(
        (verify(&body(limit)), verify(&body(limit + 1))),
        (Ok(()), Err(Rejection::Limit))
    );
}

fn deep(tags: &str, count: usize, content: &str) -> String {
    nested(
        std::iter::repeat_n(tags.split(','), count).flatten(),
        content,
    )
}

fn table(rows: &str) -> String {
    format!("<table><tbody>{rows}</tbody></table>")
}

#[test]
fn depth() {
    assert_limit(DEPTH_MAX, |n| deep("div", n, "<br>"));
    assert_limit(DEPTH_MAX - 4, |n| {
        deep("div", n, &table("<tr><td></td></tr>"))
    });
    assert_limit(DEPTH_MAX - 2, |n| deep("div", n, "<h1><b></b></h1>"));
    assert_limit(DEPTH_MAX - 3, |n| {
        deep("div", n, "<h2><math><mi></mi></math></h2>")
    });
    assert_limit(DEPTH_MAX - 5, |n| {
        deep("div", n, "<math><mtable></mtable></math>")
    });
    assert_limit(INLINE_DEPTH_MAX, |n| deep("span,div", n, "<a><br></a>"));
    assert_limit(TABLE_DEPTH_MAX, |n| deep("table,tbody,tr,td", n, ""));
    assert_limit(ENLARGING_DEPTH_MAX, |n| deep("big", n, ""));
    assert_limit(ENLARGING_DEPTH_MAX - 2, |n| deep("big", n, "<h1></h1>"));
    assert_limit(FORMULA_DEPTH_MAX, |n| {
        nested(["math"], &deep("mrow", n, ""))
    });
    assert_limit(FORMULA_DEPTH_MAX, |n| {
        nested(["math"], &deep("mtable,mtr,mtd", n, ""))
    });
    assert_limit(RELAYOUT_DEPTH_MAX, |n| {
        deep("div height=\"9%\"", n, "<br height=\"9\" width=\"9%\">").repeat(2)
    });
    assert_limit(RELAYOUT_DEPTH_MAX, |n| {
        deep("div style=\"height:9%\"", n, "")
    });
}

#[test]
fn counts() {
    assert_limit(PLAYERS_MAX, |n| {
        "<audio></audio>".repeat(n - 1) + "<video></video>"
    });
    assert_limit(NUMBERED_MAX, |n| "<q></q>".repeat(n));
    let items = |n| "<li></li>".repeat(n);
    assert_limit(NUMBERED_MAX, |n| {
        format!(
            "<ol reversed=\"\" title=\"\"><ul>{}</ul></ol><ol>{}</ol>",
            items(n),
            items(9)
        )
    });
    assert_limit(NUMBERED_MAX, |n| {
        format!("{}{}</ol></ol>", "<ol reversed=\"\">".repeat(2), items(n))
    });
    let fonts = |n: usize| {
        (0..n)
            .map(|n| format!("<br face=\"f{n}\">"))
            .collect::<Vec<_>>()
            .concat()
    };
    assert_limit(FONTS_MAX, |n| fonts(n).repeat(2));
    assert_limit(FONTS_MAX - 3, |n| fonts(n) + "<br face=\"a,b,f0\">");
}

#[test]
fn copies_of_formatting_elements() {
    let mut outline = Outline::new(Nesting::ROOT, 30);
    let mut opens = |name| {
        outline
            .open(&Shape::of(name))
            .map(|outside| outline.close(outside))
            .is_ok()
    };
    assert_eq!(
        (0..2 * COPIES_MAX).filter(|_| opens("b")).count(),
        COPIES_MAX + 10
    );
    assert!(opens("span"));
}

#[test]
fn lengths() {
    assert_limit(100_000, |n| format!("<hr width=\"{n}\">").repeat(99));
    assert_limit(100_000, |n| format!("<img height=\" +{n}.0.0\">"));
    assert_limit(HEIGHTS_MAX / 1000, |n| "<img height=\"1000\">".repeat(n));
    assert_limit(HEIGHTS_MAX / 10_000, |n| {
        "<video width=\"5000\"></video><img width=\"5000\">".repeat(n)
    });
    assert_limit(500, |n| format!("<hr border=\"{n}\">"));
    assert_limit(31, |n| {
        format!("<math><mspace width=\"{n}em\"></mspace></math>")
    });
    assert_limit(5, |n| format!("<br rowspacing=\"0 {n}IN 0\">"));
    assert_limit(2, |n| format!("<br rowspacing=\"-.5e+{}px\">", n + 1));
    assert_eq!(verify("<br scriptlevel=\"+1\">"), Ok(()));
    assert_eq!(verify("<br scriptlevel=\"-1\">"), Err(Rejection::Limit));
    let mut outline = Outline::new(Nesting::ROOT, 0);
    assert_eq!(
        outline.measure(&Shape::of("img"), "height", "1e9"),
        Err(Rejection::Limit)
    );
}

#[test]
fn columns_by_spans() {
    let cell = |attributes: &str| format!("<td{attributes}></td>");
    let wide = cell(" colspan=\"9999\"");
    assert_limit(24, |n| {
        table(&format!("<tr>{wide}{}</tr>", cell(&format!(" colspan=\"{n}\""))).repeat(2))
    });
    assert_limit(24, |n| {
        table(&format!(
            "<tr>{}</tr>",
            cell(&format!(" colspan=\"{n}\"")) + &wide + &cell(" colspan=\"1\"")
        ))
    });
    assert_limit(23, |n| {
        format!("<table><colgroup><col span=\"1000\"><col span=\"{n}\"></colgroup></table>")
    });
    // A cell from above takes its columns for as many rows as it spans.
    let after = |rowspan: &str, n: usize| {
        let tall = cell(&format!(" rowspan=\"{rowspan}\" colspan=\"600\""));
        table(&format!(
            "<tr>{tall}{}</tr>{}<tr>{wide}</tr>",
            cell(""),
            "<tr></tr>".repeat(n)
        ))
    };
    assert_limit(4, |n| after(&n.to_string(), 3));
    assert_eq!(
        [verify(&after("0", 9)), verify(&after("x", 0))],
        [Err(Rejection::Limit), Ok(())]
    );
    // An inner table has columns of its own.
    let inner = table(&format!("<tr>{wide}</tr>"));
    assert_limit(24, |n| {
        table(&format!(
            "<tr><td colspan=\"1000\">{inner}{inner}</td><td colspan=\"{n}\"></td></tr>"
        ))
    });
}

#[test]
fn slots() {
    let (wide, empty) = ("<tr><td colspan=\"1000\"></td></tr>", "<tr></tr>");
    assert_limit(SLOTS_MAX / 1000 - 1, |n| {
        table(&(wide.to_owned() + &empty.repeat(n)))
    });
    assert_limit(SLOTS_MAX / 1000 - 1, |n| table(&(empty.repeat(n) + wide)));
    assert_limit(SLOTS_MAX / 1000 + 1, |n| {
        table(wide).repeat(n - 1) + &table("<tr><td colspan=\"1000\"></td></tr>").repeat(2)
    });
    let columns = "<table><colgroup span=\"1000\"></colgroup></table>";
    assert_limit(SLOTS_MAX / 1000, |n| columns.repeat(n));
    // A span into rows that never come is paid for, in either order.
    assert_limit(7, |n| {
        table("<tr><td rowspan=\"99999\"></td></tr>").repeat(n)
    });
    for [first, second] in [["rowspan", "colspan"], ["colspan", "rowspan"]] {
        let tall = table(&format!(
            "<tr><td {first}=\"100\" {second}=\"100\"></td></tr>"
        ));
        assert_limit(SLOTS_MAX / 10_000, |n| tall.repeat(n));
    }
    // Each cell adds its share.
    let cells = format!("<tr>{}</tr>", "<td></td>".repeat(1000));
    assert_limit(SLOTS_MAX / 1000 + SLOTS_PER_CELL - 1, |n| {
        table(&(cells.clone() + &empty.repeat(n)))
    });
    let matrix = |n| {
        format!(
            "<mtr><mtd columnspan=\"1000\"></mtd></mtr>{}",
            "<mtr></mtr>".repeat(n)
        )
    };
    assert_limit(SLOTS_MAX / 1000 - 1, |n| {
        nested(["math", "mtable"], &matrix(n))
    });
}

#[test]
fn every_slot_counts() {
    let most = "<table><colgroup span=\"1000\"></colgroup></table>".repeat(SLOTS_MAX / 1000 - 1);
    let rows = |n| "<tr></tr>".repeat(n);
    // A thousand slots are left, and the cell brings four.
    for (attributes, limit) in [("", 1003), (" colspan=\"2\"", 501)] {
        assert_limit(limit, |n| {
            most.clone() + &table(&format!("<tr><td{attributes}></td></tr>{}", rows(n)))
        });
    }
    assert_limit(502, |n| {
        most.clone() + &table(&format!("<tr><td colspan=\"2\" rowspan=\"{n}\"></td></tr>"))
    });
    assert_limit(500, |n| {
        format!(
            "{most}<table><colgroup><col></colgroup><tbody>{}</tbody></table>",
            rows(n - 1)
        )
    });
}

#[test]
fn a_long_run_of_shaped_letters_gains_spaces_in_text_alone() {
    let marks = "\u{20d0}".repeat(RUN_BYTES);
    assert_eq!(verify(&marks), Err(Rejection::Limit));
    for markup in [
        "语".repeat(RUN_BYTES),
        "слово ".repeat(RUN_BYTES),
        format!("<br><br title=\"{marks}\">"),
    ] {
        assert_eq!(verify(&markup), Ok(()));
    }

    let (mut writer, element) = (
        Writer::new(&GATE, Terms::default(), 0),
        GATE.element("br").unwrap(),
    );
    let mut tag = writer.start(element).unwrap();
    tag.attributes()
        .add(element.attribute("title").unwrap(), &marks)
        .unwrap();
    tag.finish();
    writer.text(&marks).unwrap();
    let html = writer.finish().unwrap();
    let (tag, text) = html.as_str().split_once('>').unwrap();
    assert!(tag.contains(&marks) && text.replace(' ', "") == marks);
    assert!(
        text.split(' ')
            .all(|run| (1..2 * RUN_BYTES).contains(&run.len()))
    );
}

#[test]
fn a_comment_does_not_hide_a_length_in_a_formula() {
    let space = |height| nested(["math", &format!(r#"mspace height="{height}""#)], "");
    assert_eq!(verify(&space("/**/1e2px")), Ok(()));
    assert_eq!(verify(&space("/**/1e9px")), Err(Rejection::Limit));
}
