#![no_main]

#[path = "../../../gate/tests/gate/arbitrary/mod.rs"]
mod arbitrary;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    arbitrary::admits_only_the_harmless(input);
});
