//! The worker beside Jinja2 itself, on the cases that `generate.py` draws. `.ci/jinja` runs both.

#[path = "../worker/support.rs"]
mod support;

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fs::File,
    io::{BufRead, BufReader},
};

use fumehood_worker::{ErrorKind, Escape, Missing, Template};
use serde::Deserialize;
use serde_json::value::RawValue;

/// Of every hundred cases that Jinja2 renders under the same setting. An error is always allowed, so
/// without this bound a worker that refused everything would pass.
const MAX_REFUSED_PERCENT: usize = 3;

#[derive(Deserialize)]
struct Case {
    template: String,
    includes: BTreeMap<String, String>,
    context: Box<RawValue>,
    autoescape: bool,
    missing: Missing,
    /// None where Jinja2 fails.
    output: Option<String>,
    /// Whether Jinja2 fails for a missing value, with or without the deliberate differences.
    lacks_a_value: bool,
    /// The name of a deliberate difference, and what Jinja2 gives when it is made to have it.
    deliberate: Option<(String, String)>,
    uses: Vec<String>,
}

impl Case {
    fn template(&self) -> Template<'_> {
        let escape = if self.autoescape {
            Escape::Html
        } else {
            Escape::None
        };
        let template = Template::new(&self.template)
            .escape(escape)
            .missing(self.missing);
        (self.includes.iter()).fold(template, |template, (name, source)| {
            template.include(name, source)
        })
    }
}

#[tokio::test]
#[ignore = "needs Jinja2: run .ci/jinja"]
async fn no_case_gives_another_text_in_silence() {
    let path = env::var_os("FUMEHOOD_JINJA_CASES").expect("FUMEHOOD_JINJA_CASES names the cases");
    let mut lines = BufReader::new(File::open(path).unwrap())
        .lines()
        .map(Result::unwrap);
    let mut uncovered: BTreeSet<String> = serde_json::from_str(&lines.next().unwrap()).unwrap();
    let (worker, mut counts) = (support::worker(), BTreeMap::<String, usize>::new());
    for line in lines {
        let case: Case = serde_json::from_str(&line).unwrap();
        let result = worker.render(&case.template(), &case.context).await;
        let verdict = match (&result, &case.output, &case.deliberate) {
            (Ok(ours), Some(theirs), _) if ours.output == *theirs => {
                uncovered.retain(|name| !case.uses.contains(name));
                "the same text"
            }
            (Ok(ours), _, Some((name, amended))) if ours.output == *amended => name,
            (Ok(ours), ..) if case.lacks_a_value && !ours.warnings.is_empty() => {
                "a warning for an error"
            }
            (Ok(_), ..) => "WRONG",
            (Err(error), theirs, _) => match (error.kind(), theirs) {
                (
                    ErrorKind::Syntax
                    | ErrorKind::Evaluation
                    | ErrorKind::MissingValue
                    | ErrorKind::Fuel
                    | ErrorKind::Recursion
                    | ErrorKind::OutputTooLarge,
                    None,
                ) => "both fail",
                // Jinja2 has no such setting, and runs these under its lenient one.
                (ErrorKind::MissingValue, _) if case.missing == Missing::Error => "missing",
                (
                    ErrorKind::Syntax
                    | ErrorKind::Evaluation
                    | ErrorKind::MissingValue
                    | ErrorKind::Fuel,
                    _,
                ) => "refused",
                // Printing a list that was put into itself.
                (ErrorKind::Crashed, _) if error.message().contains("contains itself") => "refused",
                _ => "WRONG",
            },
        };
        if matches!(verdict, "WRONG" | "refused") {
            let ours = result.as_ref().map(|ours| &ours.output);
            let ours = ours.map_err(|error| error.detail().unwrap_or(error.message()));
            println!("{verdict}\t{}\t{line}", serde_json::json!(ours));
        }
        *counts.entry(verdict.to_owned()).or_default() += 1;
    }
    println!("{counts:#?}");
    let count = |verdict| counts.get(verdict).copied().unwrap_or(0);
    assert_eq!(count("WRONG"), 0, "see the lines that start with WRONG");
    assert!(
        count("refused") * 100 <= (count("refused") + count("the same text")) * MAX_REFUSED_PERCENT
    );
    assert_eq!(
        uncovered,
        BTreeSet::new(),
        "no case with these gave Jinja2's text"
    );
}
