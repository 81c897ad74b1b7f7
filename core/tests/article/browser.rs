//! The policy hides what Chromium hides, and nothing else. Needs Chromium:
//! `cargo test -p fumehood-core --test article -- --ignored browser`.

use fumehood_core::Policy;
use fumehood_fixtures::chromium::Chromium;
use serde_json::json;

use crate::support::{context, settled};

/// Whether any of the word `Probe` is painted within the page's reach, for each body.
const SHOWS_PROBE: &str = r"bodies => bodies.map(body => {
    const marked = body.replace('Probe', '<i id=probe>Probe</i>');
    document.body.innerHTML = `<div style='margin:100px;width:600px;height:400px'>${marked}</div>`;
    let holder = document.getElementById('probe');
    const box = holder.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const isHit = box.width > 0 && document.elementsFromPoint(x, y).includes(holder);
    for (; holder; holder = holder.parentElement) {
        const style = getComputedStyle(holder);
        if (style.opacity == 0 && style.display != 'contents') return false;
    }
    return isHit;
})";

const PLACES: &[&str] = &[
    "<div @>Probe</div>",
    "<span @>Probe</span>",
    "<ul><li @>Probe</ul>",
    "<table><tr><td @>Probe<td>Cell</table>",
    "<table @><tr><td>Probe</table>",
    "<div style=display:flex><span @>Probe</span></div>",
    "<div @>Text <b style=visibility:visible;font-size:16px>Probe</b></div>",
];

const ATTRIBUTES: &[&str] = &[
    "hidden",
    "hidden style=display:block",
    "hidden style=display:nonsense",
    "hidden style=color:red",
    "aria-hidden=true",
];

const STYLES: &[&str] = &[
    "display:none",
    r"displ\61y:n\6f ne",
    "DISPLAY : None ! important; display: block",
    "display:none;display:block",
    "display:none;display:nonsense",
    "display:none;display:inline flow-root",
    "display:none;display:var(--a)",
    "display:none none",
    "display:'none'",
    "dis/**/play:none",
    "--a:{;display:none;}",
    "a:[;display:none;]",
    "content:';display:none'",
    "visibility:hidden",
    "visibility:collapse",
    "visibility:hidden;visibility:inherit",
    "visibility:hidden;visibility:none",
    "opacity:0",
    "opacity:0%",
    "opacity:-1",
    "opacity:0px",
    "opacity:.01",
    "opacity:0;display:contents",
    "font-size:0",
    "font-size:0;font-size:12px",
    "font-size:0;font:12px serif",
    "height:0",
    "overflow:hidden",
    "height:0;overflow:hidden",
    "height:0;overflow:auto",
    "height:0;overflow-y:clip",
    "height:0;overflow-x:clip",
    "height:0;overflow-x:hidden",
    "height:0;overflow:hidden;overflow:visible",
    "height:0;overflow:hidden;min-height:30px",
    "height:0;overflow:hidden;padding-bottom:30px",
    "height:0;overflow:hidden;padding:0 30px",
    "height:0;overflow:hidden;display:inline-block",
    "height:0;overflow:hidden;display:inline",
    "height:0;overflow:hidden;display:table",
    "height:0;overflow:hidden;display:block;float:left",
    "height:-1px;overflow:hidden",
    "max-height:0;overflow:hidden",
    "max-height:0;max-height:none;overflow:hidden",
    "max-width:0;overflow:hidden;min-width:100%",
    "left:-9999px",
    "position:absolute;left:-9999px",
    "position:fixed;top:-100em",
    "position:absolute;left:-20px;left:20px",
    "position:absolute;left:-9999px;right:-9999px;width:200px;margin:auto",
];

/// Chromium hides these, and the policy shows them. A child of text with no size may have one again
/// from a style sheet, and the others depend on how a table is laid out.
const SHOWN_IN_DOUBT: [&str; 3] = [
    r#"<table style="font-size:0">"#,
    r#"<table style="position:absolute;left:-9999px;right"#,
    r#"<td style="max-width:0;overflow:hidden;min-width"#,
];

#[test]
#[ignore = "needs Chromium"]
fn in_a_browser_the_same_text_is_hidden() {
    let styles = STYLES.iter().map(|style| format!(r#"style="{style}""#));
    let attributes: Vec<_> = styles
        .chain(ATTRIBUTES.iter().map(ToString::to_string))
        .collect();
    let bodies: Vec<_> = (PLACES.iter())
        .flat_map(|place| {
            attributes
                .iter()
                .map(|attribute| place.replace('@', attribute))
        })
        .collect();

    let mut browser = Chromium::start();
    browser.open("data:text/html,<!doctype html><body>");
    let shown = browser.evaluate(&format!("({SHOWS_PROBE})({})", json!(bodies)));
    let shown: Vec<bool> = serde_json::from_value(shown).unwrap();
    assert_eq!(shown.len(), bodies.len());

    let differences: Vec<_> = (bodies.iter().zip(shown))
        .filter(|(body, is_shown)| {
            let output = settled(&Policy::article(), &context(), &format!("Words{body}"));
            let is_in_doubt = SHOWN_IN_DOUBT.iter().any(|markup| body.contains(markup));
            output.as_str().contains("Probe") != (*is_shown || is_in_doubt)
        })
        .map(|(body, is_shown)| format!("Chromium shows it: {is_shown}: {body}\n"))
        .collect();
    assert!(differences.is_empty(), "{}", differences.concat());
}
