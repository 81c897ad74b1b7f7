//! Every element of HTML in every position that tells the parser's categories apart.

use crate::properties::{Pass, equals_ammonia};

/// The standard's elements, obsolete ones too, and one that it does not know.
const NAMES: &str = "a abbr acronym address applet area article aside audio b base basefont bdi \
    bdo bgsound big blink blockquote body br button canvas caption center cite code col colgroup \
    data datalist dd del details dfn dialog dir div dl dt em embed fieldset figcaption figure font \
    footer form frame frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img \
    input ins isindex kbd keygen label legend li link listing main map mark marquee math menu \
    menuitem meta meter multicol nav nextid nobr noembed noframes noscript object ol optgroup \
    option output p param picture plaintext pre progress q rb rp rt rtc ruby s samp script search \
    section select selectedcontent slot small source spacer span strike strong style sub summary \
    sup svg table tbody td template textarea tfoot th thead time title tr track tt u ul var video \
    wbr x-y xmp";

/// `?` stands for the name. The elements around it show what it did even if its own tags go.
const POSITIONS: &[&str] = &[
    // Is its content markup, raw text or neither? Does it lose a newline, or a byte order mark?
    "<?>\n&amp;<q>a</?>b",
    "<? charset=x>\u{FEFF}a</?>\u{FEFF}b",
    "<?/><q>a</?>b",
    // What does its start tag close or reopen?
    "<p>a<?>b",
    "<h1>a<?>b",
    "<li>a<?>b",
    "<dd>a<?>b",
    "<?><q>a<?>b",
    "<ruby><rtc><rt>a<?>b",
    "<p><b>a</p><?></?><hr>b",
    // What does its end tag close? Does it come back?
    "<?><div>a</?>b",
    "<?><ul>a</?>b",
    "<?><table><td>a</?>b",
    "<h1><q>a</?>b",
    "<p><?>a<p><q>b</?>c",
    // What cannot be closed or reopened from inside it?
    "<q><?>a</q>b",
    "<div><?>a</div>b",
    "<p><?>a</p>b",
    "<li><?>a</li>b",
    "<li><?>a<li>b",
    "<b><?>a</b>b",
    "<?><b>a</?>b",
    // Is its end implied?
    "<ruby><?><rb>a</?>b",
    "<form><?></form><q>a</?>b",
    // In a table.
    "<table><?> </?><td>a",
    "<table></?><td>a",
    "<table><col><?><col>",
    "<table><col></?><col>",
    "<table><caption>a<?>b",
    "<table><caption>a</?> <td>b",
    "<table><td>a<?>b",
    "<table><td>a</?> <td>b",
    // In SVG and MathML.
    "<svg><?>a</?>b</svg>c",
    "<math><?>a</?>b</math>c",
    "<svg>a</?>b",
];

#[test]
fn every_element_equals_ammonia_in_every_position() {
    for position in POSITIONS {
        let accepted = (NAMES.split(' '))
            .filter(|name| equals_ammonia(&position.replace('?', name)) == Pass::Accepted)
            .count();
        assert!(accepted > 0, "the pass declines all of {position:?}");
    }
}

/// The pass guesses a start tag's element from two letters, and an end tag's from what is open.
#[test]
fn a_name_that_only_starts_like_another_equals_ammonia() {
    let endings = [
        "",
        "x",
        "X",
        "/",
        "\t",
        "\0",
        "=",
        "é",
        " title=a",
        "-a title=b",
    ];
    for (name, ending) in NAMES
        .split(' ')
        .flat_map(|name| endings.map(|end| (name, end)))
    {
        let (start, last) = name.split_at(name.len() - 1);
        for near in [name, start, &format!("{start}{}", last.to_uppercase())] {
            // Near the end of the input, a name is compared in another way.
            for padding in ["", "and sixteen more"] {
                equals_ammonia(&format!("<{near}{ending}>a</{name}>b{padding}"));
                equals_ammonia(&format!("<{name}>a</{near}{ending}>b{padding}"));
                equals_ammonia(&format!("{padding}<{near}{ending}"));
            }
        }
    }
}
