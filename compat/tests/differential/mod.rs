//! The property that the tests and the fuzzer share: under any settings, the drop-in does what
//! ammonia does.

mod settings;

use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fumehood_ammonia::Budget;
use fumehood_fixtures::css_functions::known_to_ammonia;
use fumehood_fixtures::generated::{Choices, article, misnesting, soup};
use fumehood_fixtures::names;
use fumehood_fixtures::page;
use settings::{ATTRIBUTES, Calls, TAGS, VALUES};

/// How a case ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Route {
    Compared,
    Contradiction,
}

/// How many bytes choose the settings. The rest make the body.
const SETTINGS_BYTES: usize = 64;

/// Takes the settings and the body from `input`.
pub(crate) fn equals_ammonia(input: &[u8]) -> Route {
    let choices = &mut Choices::new(input);
    let [tags, attributes] = [TAGS, ATTRIBUTES].map(|usual| [(); 4].map(|()| name(choices, usual)));
    let rest = choices.rest();
    let (for_settings, for_body) = rest.split_at(SETTINGS_BYTES.min(rest.len() / 2));
    let names = [&tags[..], &attributes[..]];
    compare(
        for_settings,
        names,
        &body(&mut Choices::new(for_body), names),
    )
}

/// One of the `usual` names, or now and then any that either side knows.
fn name(choices: &mut Choices<'_>, usual: &'static str) -> &'static str {
    if choices.below(5) < 4 {
        return choices.word(usual);
    }
    let all = names::all();
    &all[(choices.below(256) * 256 + choices.below(256)) % all.len()]
}

/// `choices` picks the settings, which favour the tags and attributes in `names`.
pub(crate) fn compare(choices: &[u8], names: [&[&'static str]; 2], body: &str) -> Route {
    assert_eq!(
        fumehood_ammonia::is_html(body),
        ammonia::is_html(body),
        "{body:?}"
    );
    assert_eq!(
        fumehood_ammonia::clean_text(body),
        ammonia::clean_text(body)
    );

    let (our_calls, their_calls) = (Calls::default(), Calls::default());
    let mut ours = settings::ours(&mut Choices::new(choices), names, &our_calls);
    let theirs = settings::theirs(&mut Choices::new(choices), names, &their_calls);
    if ours.contradiction().is_some() {
        // The fuzzer takes any panic for a crash.
        if !cfg!(fuzzing) {
            assert!(
                catch_unwind(AssertUnwindSafe(|| theirs.clean(body))).is_err(),
                "{ours:?}"
            );
            assert!(
                catch_unwind(AssertUnwindSafe(|| ours.clean(body))).is_err(),
                "{ours:?}"
            );
        }
        return Route::Contradiction;
    }

    let filters_styles = format!("{theirs:?}").contains("style_properties: Some");
    let respelled = filters_styles.then(|| known_to_ammonia(body));
    let body = respelled.as_deref().unwrap_or(body);

    let expected = theirs.clean(body).to_string();
    let take = |calls: &Calls| std::mem::take(&mut *calls.lock().unwrap());
    let expected = (expected, take(&their_calls));
    let found = (ours.clean(body).to_string(), take(&our_calls));
    let input = format!("{body}\n{theirs:?}");
    // The drop-in does not tell whether a limit has acted. These are the ones that a small body can pass.
    let count_in = |html: &str, tags: &[&str]| -> usize {
        tags.iter().map(|tag| html.matches(tag).count()).sum()
    };
    let count = |tags: &[&str]| count_in(&expected.0, tags);
    let enlarging = 2 * count(&["<h1"]) + count(&["<h2", "<h3", "<big"]);
    let is_past_limit = count(&["</"]) > 24 || enlarging > 3 || has_odd_measure(&expected.0);
    // Once a mend has taken its tags, or those in it, no parser can find the same text in both.
    if found.0 != expected.0
        && expected.0.contains("<plaintext")
        && (is_past_limit || page::is_disputed(&expected.0))
    {
        return compare(
            choices,
            names,
            &body.to_lowercase().replace("<plaintext", "<pre"),
        );
    }
    // A mend can give an animation another parent, or take an `svg` whole, so that no callback hears of its parts.
    let parts = ["<svg", "<foreignObject"];
    let loses_svg = count_in(&found.0, &parts) < count(&parts);
    // A part of an SVG that lies too deep is all that goes with its text.
    if loses_svg && is_past_limit {
        // A parser moves text that ammonia leaves in a row, and without one raw text cannot be read.
        let has_only_theirs = |text: fn(&str) -> String| {
            let (ours, whole) = (text(&found.0).replace(' ', ""), text(&expected.0));
            let mut theirs = whole.chars();
            ours.chars().all(|own| theirs.any(|it| it == own))
        };
        assert!(
            has_only_theirs(page::text) || has_only_theirs(page::parsed_text),
            "ours:    {:?}\nammonia: {:?}\n{input}",
            found.0,
            expected.0
        );
    } else {
        page::assert_equal_or_mended(&found.0, &expected.0, is_past_limit, &input);
    }
    let lower = body.to_lowercase();
    let has_animation = lower.contains("attributename") && lower.contains("<svg");
    if (has_animation && found.0 != expected.0) || loses_svg {
        return compare(choices, names, &lower.replace("<svg", "<span"));
    }
    assert_eq!(found.1, expected.1, "{input}");

    ours.budget(Budget::DEFAULT.with_cpu_time(None));
    let within_budget = (ours.try_clean(body).unwrap().to_string(), take(&our_calls));
    assert_eq!(within_budget, found, "within a budget: {input}");
    Route::Compared
}

/// Whether an attribute that a limit applies to may pass it. An everyday size or span cannot.
fn has_odd_measure(html: &str) -> bool {
    const SIZES: &str = "width height";
    const OTHERS: &str = "border cellpadding cellspacing colspan columnspacing columnspan depth hspace \
        linethickness lspace minsize rowspacing rowspan rspace size span voffset vspace";
    let any_value = |names: &str, is_odd: &dyn Fn(&str) -> bool| {
        names.split(' ').any(|name| {
            let start = format!(" {name}=\"");
            let mut values = html
                .split(&start)
                .skip(1)
                .filter_map(|rest| rest.split('"').next());
            values.any(is_odd)
        })
    };
    let may_pass = |max: u16, value: &str| {
        value.contains(|next: char| next.is_ascii_digit() || next == '%')
            && !value.parse().is_ok_and(|number: u16| number <= max)
    };
    any_value("scriptlevel", &|value| value.contains('-'))
        || any_value(SIZES, &|value| may_pass(5000, value))
        || any_value(OTHERS, &|value| may_pass(20, value))
}

fn body(choices: &mut Choices<'_>, names: [&[&str]; 2]) -> String {
    match choices.below(10) {
        0 => String::from_utf8_lossy(choices.rest()).into_owned(),
        1..=3 => soup(choices),
        4 => article(choices),
        5 => misnesting(choices),
        _ => with_attributes(choices, names),
    }
}

/// A body of few names and many attributes, so that the settings have something to act on.
fn with_attributes(choices: &mut Choices<'_>, [tags, attributes]: [&[&str]; 2]) -> String {
    const PIECES: [&str; 15] = [
        "<svg><a>",
        "<svg><foreignObject>",
        "<svg><animate attributeName=href values='/a;javascript:x'/><set attributeName=class to='a b'/>",
        "<svg id=x><set href=#x attributeName=style from=color:red to=width:0 /><animate attributeName=href values=/a;b>",
        "<!--a--!><?b\0><!--c-",
        "x",
        "a &amp; <b>\0\r\n",
        "<svg>",
        "<math>",
        "<math><mi>",
        "<table>",
        "<!--c-->",
        "</ >",
        "<math><annotation-xml encoding=text/html>",
        "<select>",
    ];
    let mut body = String::new();
    while !choices.rest().is_empty() {
        let tag = choices.pick(tags);
        match choices.below(6) {
            0 => body.push_str(choices.pick(&PIECES)),
            1 => body.extend(["</", tag, ">"]),
            _ => {
                body.extend(["<", tag]);
                for _ in 0..choices.below(5) {
                    let value = choices.pick(VALUES).replace('"', "&quot;");
                    write!(body, " {}=\"{value}\"", choices.pick(attributes)).unwrap();
                }
                body.push('>');
            }
        }
    }
    body
}
