//! Under settings that the input chooses, `fumehood-ammonia` gives ammonia's bytes and makes its calls.

#![no_main]

#[path = "../../../compat/tests/differential/mod.rs"]
mod differential;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    differential::equals_ammonia(input);
});
