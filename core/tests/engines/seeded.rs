//! The comparison with ammonia, made cheap enough for many millions of bodies: it leaves out the reference
//! engine, and does not read each output back.

use fumehood_core::{Engine, Policy};
use fumehood_fixtures::generated::{Choices, article, misnesting, soup, tidy};
use fumehood_fixtures::page;

use crate::properties::unhurried;

fn body(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; random.usize(..120)];
    random.fill(&mut bytes);
    let choices = &mut Choices::new(&bytes);
    match random.u8(..16) {
        0 => article(choices),
        1 => ammonia::clean(&soup(choices)),
        2..=4 => tidy(choices),
        5..=8 => misnesting(choices),
        _ => soup(choices),
    }
}

/// `FUMEHOOD_SEEDS=5000..9000` chooses other bodies.
#[test]
fn both_engines_equal_ammonia() {
    let seeds = std::env::var("FUMEHOOD_SEEDS").unwrap_or_else(|_| "0..2000".into());
    let bounds = (seeds.split_once(".."))
        .and_then(|(first, end)| first.parse::<u64>().ok().zip(end.parse().ok()));
    let (first, end) = bounds.expect("FUMEHOOD_SEEDS is a range, such as 0..1000000");
    let engines = [Engine::Auto, Engine::Tree];
    let sanitizers = engines.map(|engine| unhurried(&Policy::default()).with_engine(engine));

    let (mut bytes, mut mended) = (0, 0);
    for seed in first..end {
        let raw = body(seed);
        let theirs = ammonia::clean(&raw);
        let [auto, tree] = sanitizers.each_ref().map(|sanitizer| sanitizer.clean(&raw));
        assert_eq!(auto, tree, "{raw:?}");
        let ours = auto.unwrap_or_else(|refusal| panic!("{refusal}: {raw:?}"));
        page::assert_equal_or_mended(ours.as_str(), &theirs, ours.is_simplified(), &raw);
        mended += u64::from(ours.as_str() != theirs);
        bytes += raw.len();
    }
    println!("seeds {seeds}: {bytes} bytes, {mended} bodies mended");
    assert!(mended <= (end - first).div_ceil(4), "most need no mend");
}
