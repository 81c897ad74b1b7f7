//! Every hostile shape at 2 MiB, beside ammonia on 2 MiB of ordinary articles in the same rounds.
//! It fails if the default policy takes over three times as long, or either policy over 100 MiB.
//!
//! `cargo bench -p fumehood-benches --bench hostile [-- PART-OF-A-NAME]`

use std::env;
use std::process::ExitCode;

use fumehood_benches::cost::{End, Subject, measure};
use fumehood_fixtures::{hostile, ordinary};

const CHILD: &str = env!("CARGO_BIN_EXE_bench-clean-once");
const FULL_SIZE: usize = 2 << 20;
const ROUNDS: usize = 3;
const RATIO_MAX: f64 = 3.0;
const MIB_MAX: usize = 100;

fn main() -> ExitCode {
    let filter = env::args().skip(1).find(|argument| argument != "--bench");
    let articles = ordinary::BODIES[0].body(FULL_SIZE);
    let mut faults = Vec::new();
    println!("Times ammonia's CPU time, and peak memory, under the default and the article policy");
    for shape in hostile::SHAPES {
        if filter
            .as_ref()
            .is_some_and(|part| !shape.name.contains(part))
        {
            continue;
        }
        let body = shape.body(FULL_SIZE);
        let turns = [
            (Subject::Ammonia, &articles),
            (Subject::Auto, &body),
            (Subject::Article, &body),
        ];
        let rounds =
            [(); ROUNDS].map(|()| turns.map(|(subject, body)| measure(CHILD, subject, body, 0)));
        let [ammonia, default, article] = [0, 1, 2].map(|turn| {
            rounds
                .iter()
                .map(|round| &round[turn])
                .min_by_key(|cost| cost.time)
                .unwrap()
        });
        print!("{:26}", shape.name);
        for cost in [default, article] {
            let ratio = cost.time.div_duration_f64(ammonia.time);
            let end = if matches!(cost.end, End::Html(_)) {
                ""
            } else {
                "refused"
            };
            print!(" |{ratio:5.1}{:4} MiB {end:7}", cost.peak_mib);
        }
        println!();
        if default.time > ammonia.time.mul_f64(RATIO_MAX)
            || default.peak_mib.max(article.peak_mib) > MIB_MAX
        {
            faults.push(shape.name);
        }
    }
    for name in &faults {
        println!("BROKEN: {name}");
    }
    ExitCode::from(u8::from(!faults.is_empty()))
}
