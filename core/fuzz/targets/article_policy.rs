#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| fumehood_fuzz::article_policy(input));
