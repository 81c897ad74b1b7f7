//! The mail policy beside plain `ammonia::clean`, on real mails.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench mail`

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use fumehood_benches::print_ratio;
use fumehood_core::{Context, Policy, Sanitizer};
use fumehood_fixtures::corpus;

fn time<T>(bodies: &[String], clean: impl Fn(&str) -> T) -> Duration {
    let start = ThreadTime::now();
    for body in bodies {
        black_box(clean(black_box(body)));
    }
    start.elapsed()
}

fn main() {
    let sanitizer = Sanitizer::new().with_policy(Policy::mail());
    let mails: Vec<_> = corpus::mails().into_iter().map(|mail| mail.html).collect();
    for (case, loads) in [("mail, blocked", false), ("mail, remote content", true)] {
        let context = Context::new().with_remote_content(loads);
        let clean = |raw: &str| {
            sanitizer
                .clean_with(raw, &context)
                .expect("no real mail is refused")
        };
        print_ratio(
            case,
            "ammonia",
            || time(&mails, clean),
            || time(&mails, ammonia::clean),
        );
    }
}
