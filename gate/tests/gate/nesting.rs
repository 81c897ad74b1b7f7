//! The rules for nesting, against html5ever.

use fumehood_fixtures::page;
use fumehood_gate::{Misfit, Nesting, Outline, Rejection, Shape};

use crate::support::{TAGS, nested, verify};

#[test]
fn it_admits_a_chain_of_elements_exactly_if_a_page_reads_it_back() {
    let outer = [
        "",
        "p",
        "a",
        "ul li",
        "dl dd",
        "h2",
        "ruby",
        "button",
        "nobr",
        "table",
        "math",
        "p a table tbody tr",
    ];
    let probes = [
        "a", "button", "col", "div", "dt", "h3", "li", "nobr", "rb", "rt", "span", "td", "tr",
    ];
    let mut admitted = 0;
    for (outer, tag) in outer
        .iter()
        .flat_map(|outer| TAGS.split(' ').map(move |tag| (outer, tag)))
    {
        let chain = || outer.split_ascii_whitespace().chain([tag]);
        let probes = probes
            .iter()
            .filter(|_| verify(&nested(chain(), "")).is_ok() && !Shape::of(tag).is_void());
        for markup in probes
            .map(|&probe| nested(chain().chain([probe]), ""))
            .chain([nested(chain(), "")])
        {
            if verify(&markup).is_ok() {
                assert_eq!(page::mutation(&markup), None, "{markup}");
                admitted += 1;
            } else if tag != "iframe" && !page::is_disputed(&markup) {
                assert!(page::mutation(&markup).is_some(), "{markup}");
            }
        }
    }
    assert!(admitted > 3000, "{admitted}");
}

#[test]
fn it_says_what_would_mend_each_misfit() {
    for (chain, expected) in [
        ("li", Misfit::NeedsList),
        ("div dt", Misfit::NeedsDefinitions),
        ("p li", Misfit::Closes),
        ("ul li div li", Misfit::Closes),
        ("ruby rt rt", Misfit::Closes),
        ("ruby ruby rt rt", Misfit::Closes),
        ("ruby rtc rb", Misfit::Closes),
        ("table col", Misfit::NeedsColumns),
        ("table tr", Misfit::NeedsSection),
        ("table p", Misfit::NeedsSection),
        ("table tbody td", Misfit::NeedsRow),
        ("table tbody p", Misfit::NeedsRow),
        ("table tbody caption", Misfit::Closes),
        ("table tbody tr p", Misfit::NeedsCell),
        ("table tbody tr tr", Misfit::Closes),
        ("table colgroup p", Misfit::Closes),
        ("ruby rb rtc", Misfit::Closes),
        ("ruby rtc rtc", Misfit::Closes),
        ("mark table tbody tr td mark", Misfit::Stray),
        ("td", Misfit::Stray),
        ("table mi", Misfit::Stray),
        ("mrow", Misfit::Stray),
        ("math p", Misfit::Stray),
        ("math mtr", Misfit::Stray),
        ("math mtable mtd", Misfit::Stray),
        ("math mi mrow", Misfit::Stray),
        ("select b", Misfit::Stray),
        ("select optgroup optgroup", Misfit::Stray),
        ("option option", Misfit::Stray),
        ("dialog li", Misfit::NeedsList),
    ] {
        assert_eq!(
            verify(&nested(chain.split(' '), "")),
            Err(Rejection::Nesting(expected)),
            "{chain}"
        );
    }
    for chain in [
        "select optgroup option",
        "select option",
        "math mi p",
        "math mtable mtr mtd mrow",
        "math mi math mi",
        "p rt",
    ] {
        assert_eq!(verify(&nested(chain.split(' '), "x")), Ok(()), "{chain}");
    }
}

#[test]
fn only_white_space_stands_between_the_parts_of_a_table_or_in_a_frame() {
    for (chain, misfit) in [
        ("table", Some(Misfit::NeedsSection)),
        ("table colgroup", Some(Misfit::Closes)),
        ("table tbody", Some(Misfit::NeedsRow)),
        ("table tbody tr", Some(Misfit::NeedsCell)),
        ("iframe", Some(Misfit::Stray)),
        ("table caption", None),
    ] {
        let mut outline = Outline::new(Nesting::ROOT, 0);
        let outside: Vec<_> = (chain.split(' '))
            .map(|name| outline.open(&Shape::of(name)).unwrap())
            .collect();
        assert_eq!(outline.check_text(b" \n"), Ok(()));
        assert_eq!(
            outline.check_text(b" x").err(),
            misfit.map(Rejection::Nesting),
            "{chain}"
        );
        assert_eq!(
            verify(&nested(chain.split(' '), "x")).is_ok(),
            misfit.is_none()
        );
        outline.close(outside[0]);
        assert!(
            outline.nesting().takes_text() && outline.nesting().misfit(&Shape::of("div")).is_none()
        );
    }
}

#[test]
fn a_shape_tells_blocks_and_the_parts_of_tables() {
    let kinds = ["p", "hr", "td", "col", "b"]
        .map(|name| (Shape::of(name).is_block(), Shape::of(name).is_table_part()));
    assert_eq!(
        kinds,
        [
            (true, false),
            (true, false),
            (false, true),
            (false, true),
            (false, false)
        ]
    );
}
