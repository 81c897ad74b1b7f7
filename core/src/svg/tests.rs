use fumehood_fixtures::generated::{Choices, figure};
use fumehood_fixtures::page;
use fumehood_gate::Writer;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::*;
use crate::{Budget, Context, Policy, Sanitizer};

/// The filter leaves out a figure that the gate turns down, so only here would that show.
#[test]
fn the_gate_admits_every_figure_and_a_second_clean_changes_none() {
    let (policy, context, written) = (Policy::broad(), Context::new(), std::cell::Cell::new(0));
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    });
    let result = runner.run(&vec(vec(any::<u8>(), 4..120), 8), |inputs| {
        for input in inputs {
            let body = figure(&mut Choices::new(&input));
            let (settings, meter) = (
                AttributeFilter::new(&policy, &context),
                Meter::new(&Budget::DEFAULT, body.len()),
            );
            let document = Document::read(&body, settings.lists, &meter).unwrap();
            let mut figures = Figures::new(&document, &settings, &meter);
            let mut writer = Writer::new(policy.gate(), settings.terms(), body.len());
            for markup in document
                .roots
                .iter()
                .filter_map(|root| figures.write(root).ok())
            {
                assert_eq!(writer.figure(&markup), Ok(()), "{body}\n{markup}");
                written.set(written.get() + 1);
            }
            let clean = |body| {
                Sanitizer::new()
                    .with_policy(policy.clone())
                    .clean(body)
                    .unwrap()
            };
            let once = clean(&body);
            assert_eq!(page::mutation(once.as_str()), None, "{body}");
            assert_eq!(clean(once.as_str()).as_str(), once.as_str(), "{body}");
        }
        Ok(())
    });
    result.unwrap();
    assert!(written.get() > runner.config().cases);
}

#[test]
fn svg_is_found_at_every_offset_in_any_case() {
    for before in 0..200 {
        let body = |tag| format!("{}{tag} width=1 height=1></svg>", "x".repeat(before));
        for after in (0..200).step_by(7) {
            assert!(may_have_svg((body("<svg") + &"x".repeat(after)).as_bytes()));
        }
        assert!(may_have_svg(body("<SvG").as_bytes()) && !may_have_svg(body("<sub").as_bytes()));
    }
}

#[test]
fn numbers_end_where_a_browser_ends_them() {
    let numbers: Vec<_> = geometry::numbers("M1-2.5.5e1,3em").collect();
    assert_eq!(numbers, [1.0, -2.5, 5.0, 3.0]);
}

#[test]
fn a_skew_counts_for_its_tangent_and_little_more() {
    for degrees in (-3600_i16..3600).map(|tenths| f32::from(tenths) / 10.0) {
        let (bound, exact) = (
            f64::from(geometry::slope(degrees)),
            f64::from(degrees).to_radians().tan().abs(),
        );
        let is_close = exact <= bound * 1.000_01 + 1e-9 && bound <= exact * 1.25;
        assert!(
            is_close || (bound.is_infinite() && exact > 1e9),
            "{degrees}: {bound} for {exact}"
        );
    }
}
