//! The mail policy beside plain `ammonia::clean`: on real mails, and on costly CSS.
//!
//! `FUMEHOOD_CORPUS=… cargo bench -p fumehood-benches --bench mail`

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use fumehood_benches::print_ratio;
use fumehood_core::{Context, Policy, Sanitizer};
use fumehood_fixtures::{corpus, hostile, hostile_css};

const FULL_SIZE: usize = 2 << 20;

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

    let mut bytes = 0;
    let articles = corpus::feeds().into_iter().map(|article| article.html);
    let ordinary: Vec<_> = articles
        .take_while(|html| {
            bytes += html.len();
            bytes <= FULL_SIZE
        })
        .collect();
    println!("2 MiB of each shape, in multiples of ammonia's time for 2 MiB of articles:");
    for shape in hostile_css::SHAPES.iter().chain(hostile::SHAPES) {
        let body = [shape.body(FULL_SIZE)];
        let end = if sanitizer.clean(&body[0]).is_ok() {
            ""
        } else {
            "refused"
        };
        let ours = time(&body, |raw| sanitizer.clean(raw));
        let ratio = ours.div_duration_f64(time(&ordinary, ammonia::clean));
        println!("{:28}{ratio:6.2} {end}", shape.name);
    }
}
