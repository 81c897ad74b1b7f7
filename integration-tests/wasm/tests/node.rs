//! The WebAssembly build gives the bytes of the native one.

use std::env;
use std::io::{Seek, Write};
use std::iter::repeat_with;
use std::process::{Command, Stdio};

use fumehood_fixtures::generated::{self, Choices};
use fumehood_fixtures::{corpus, hostile, hostile_css};
use fumehood_wasm_tests::WAYS;

fn run_in_node(way: usize, bodies: &[String]) -> Vec<String> {
    let module = env::var_os("FUMEHOOD_WASM").expect("`.ci/platforms` sets FUMEHOOD_WASM");
    let mut input = tempfile::tempfile().unwrap();
    input
        .write_all(&serde_json::to_vec(bodies).unwrap())
        .unwrap();
    input.rewind().unwrap();
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/run.mjs"))
        .arg(module)
        .arg(way.to_string())
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()
        .expect("Node.js is on the PATH");
    assert!(output.status.success(), "{} trapped", WAYS[way].0);
    serde_json::from_slice(&output.stdout).unwrap()
}

fn assert_same_bytes(bodies: &[String], is_tried: fn(&str) -> bool) {
    for (way, (name, native)) in WAYS.into_iter().enumerate() {
        if !is_tried(name) {
            continue;
        }
        let results = run_in_node(way, bodies);
        assert_eq!(results.len(), bodies.len());
        for (body, result) in bodies.iter().zip(results) {
            let expected = native(body);
            assert!(
                result == expected,
                "{name} on {body:.200}\ngives {result:.200}\nnot {expected:.200}"
            );
        }
    }
}

#[test]
#[ignore = "needs Node.js and FUMEHOOD_WASM"]
fn generated_bodies_give_the_same_bytes() {
    let mut random = fastrand::Rng::with_seed(1);
    let generators = [
        generated::soup,
        generated::misnesting,
        generated::article,
        generated::mail,
    ];
    let bodies = generators.iter().cycle().take(200).map(|generate| {
        let bytes: Vec<_> = repeat_with(|| random.u8(..)).take(256).collect();
        generate(&mut Choices::new(&bytes))
    });
    assert_same_bytes(&bodies.collect::<Vec<_>>(), |_| true);
}

#[test]
#[ignore = "needs Node.js and FUMEHOOD_WASM"]
fn hostile_bodies_end_the_same_way_with_no_clock() {
    let shapes = hostile::SHAPES.iter().chain(hostile_css::SHAPES);
    let bodies: Vec<_> = shapes.map(|shape| shape.body(16 << 10)).collect();
    // Only a clock bounds ammonia.
    assert_same_bytes(&bodies, |way| !matches!(way, "drop-in" | "reference"));
}

#[test]
#[ignore = "needs Node.js, FUMEHOOD_WASM and FUMEHOOD_CORPUS"]
fn real_bodies_give_the_same_bytes() {
    let rows = [
        corpus::feeds(),
        corpus::pages(),
        corpus::mails(),
        corpus::parser_tests(),
    ];
    let bodies: Vec<_> = rows.into_iter().flatten().map(|row| row.html).collect();
    assert_same_bytes(&bodies, |way| way == "drop-in");
    // In a debug build the other ways would take minutes over all of them.
    let sample: Vec<_> = bodies.into_iter().step_by(16).collect();
    assert_same_bytes(&sample, |way| way != "drop-in");
}
