//! The native build's side of the npm package's tests and benchmarks, as lines of JSON.
//!
//! - `js-native results`: bodies and messages, each with a hash of what becomes of it. The corpus is among
//!   them if `FUMEHOOD_CORPUS` is set.
//! - `js-native costly`: each costly shape, with ammonia's seconds for 2 MiB of ordinary articles just then.

use std::env;
use std::iter::repeat_with;
use std::time::Instant;

use fumehood_core::{Budget, Context, Policy, SanitizedHtml, Sanitizer};
use fumehood_fixtures::generated::{self, Choices};
use fumehood_fixtures::hostile::{RESTARTS_BYTES, with_restarts};
use fumehood_fixtures::{corpus, hostile, hostile_css, messages, ordinary};
use fumehood_mail::MessageContext;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

const PRESETS: [&str; 5] = ["default", "empty", "article", "mail", "broad"];
const BASE: &str = "https://example.org/a/b";
const SMALL_SIZE: usize = 16 << 10;
const FULL_SIZE: usize = 2 << 20;

fn main() {
    match env::args().nth(1).as_deref() {
        Some("results") => print_results(),
        Some("costly") => print_costly(),
        _ => eprintln!("usage: js-native results | costly"),
    }
}

fn hash(text: &str) -> Value {
    hex::encode(Sha256::digest(text)).into()
}

/// Prints each body with what `show` says of it under each preset.
fn print_bodies(kind: &str, bodies: &[String], budget: Budget, show: fn(SanitizedHtml) -> String) {
    let context = Context::new().with_base(BASE).unwrap();
    let sanitizers = PRESETS.map(|preset| {
        let policy = Policy::from_json(&json!({ "preset": preset }).to_string()).unwrap();
        (
            preset,
            Sanitizer::new()
                .with_policy(policy)
                .with_budget(budget.with_cpu_time(None)),
        )
    });
    for body in bodies {
        let results = sanitizers.iter().map(|(preset, sanitizer)| {
            let result = sanitizer.clean_with(body, &context);
            (
                (*preset).to_owned(),
                hash(&result.map_or_else(|why| why.to_string(), show)),
            )
        });
        let results: Map<_, _> = results.collect();
        println!(
            "{}",
            json!({ "kind": kind, "body": body, "results": results })
        );
    }
}

fn print_results() {
    let mut random = fastrand::Rng::with_seed(1);
    let generators = [
        generated::soup,
        generated::misnesting,
        generated::article,
        generated::mail,
    ];
    let generated = generators.iter().cycle().take(200).map(|generate| {
        let bytes: Vec<_> = repeat_with(|| random.u8(..)).take(256).collect();
        generate(&mut Choices::new(&bytes))
    });
    let costly = hostile::SHAPES.iter().chain(hostile_css::SHAPES);
    let bodies: Vec<_> = generated
        .chain(costly.map(|shape| shape.body(SMALL_SIZE)))
        .collect();
    // Small bodies reach these.
    let budget =
        (Budget::DEFAULT.with_output_bytes(Some(512 << 10))).with_tree_bytes(Some(4 << 20));
    print_bodies("generated", &bodies, budget, |html| {
        let image = html.lead_image().map(|image| image.url().to_owned());
        let (text, excerpt) = (html.to_text(), html.excerpt(100));
        let (start, snippet) = (excerpt.html(), html.snippet());
        format!(
            "{html}\n{text}\n{start}\n{snippet}\n{}",
            image.unwrap_or_default()
        )
    });

    for body in messages::COSTLY.iter().map(|shape| shape.body(SMALL_SIZE)) {
        let result = match fumehood_mail::clean(body.as_bytes(), &MessageContext::new()) {
            Ok(message) => message.parts().iter().map(SanitizedHtml::as_str).collect(),
            Err(why) => why.to_string(),
        };
        println!(
            "{}",
            json!({ "kind": "message", "body": body, "result": hash(&result) })
        );
    }

    if env::var_os("FUMEHOOD_CORPUS").is_some() {
        let rows = [
            corpus::feeds(),
            corpus::pages(),
            corpus::mails(),
            corpus::parser_tests(),
        ];
        let bodies: Vec<_> = rows.into_iter().flatten().map(|row| row.html).collect();
        print_bodies("corpus", &bodies, Budget::DEFAULT, |html| html.to_string());
    }
}

fn print_costly() {
    let articles = ordinary::BODIES[0].body(FULL_SIZE);
    let time_ammonia = || {
        let started = Instant::now();
        drop(ammonia::clean(&articles));
        started.elapsed()
    };
    let print = |name: &str, field: &str, text: String| {
        let seconds = time_ammonia().min(time_ammonia()).as_secs_f64();
        println!(
            "{}",
            json!({ "name": name, field: text, "ammoniaSeconds": seconds })
        );
    };
    for shape in hostile::SHAPES.iter().chain(hostile_css::SHAPES) {
        let restarting = with_restarts(&shape.body(FULL_SIZE - RESTARTS_BYTES));
        for body in [shape.body(FULL_SIZE), restarting] {
            print(shape.name, "body", body);
        }
    }
    for shape in messages::COSTLY {
        print(shape.name, "message", shape.body(FULL_SIZE));
    }
}
