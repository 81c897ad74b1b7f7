//! The gate on its own, with no engine before it.

mod arbitrary;
mod figures;
mod limits;
mod names;
mod nesting;
mod sheets;
mod spelling;
mod styles;
mod support;
mod values;

use std::cell::Cell;

use fumehood_fixtures::generated::bytes;
use fumehood_fixtures::proptest_config;
use proptest::test_runner::TestRunner;

#[test]
fn whatever_it_admits_of_arbitrary_markup_is_harmless() {
    let (mut runner, admitted) = (TestRunner::new(proptest_config(20_000)), Cell::new(0));
    let result = runner.run(&bytes(60), |bytes| {
        admitted.set(admitted.get() + u32::from(arbitrary::admits_only_the_harmless(&bytes)));
        Ok(())
    });
    result.unwrap();
    // A gate that admitted nothing would have the property.
    assert!(admitted.get() * 4 > runner.config().cases, "{admitted:?}");
}
