//! What each hostile shape costs as it grows.

use std::time::Duration;

use fumehood_benches::cost::{Cost, End, Subject, measure};
use fumehood_fixtures::{Shape, hostile};

const CHILD: &str = env!("CARGO_BIN_EXE_bench-clean-once");
const SIZES_KIB: [usize; 6] = [4, 16, 64, 256, 1024, 2048];
const SUBJECTS: [Subject; 3] = [Subject::Ammonia, Subject::Article, Subject::Auto];
/// Noise matters most to short cleans, so one that is under this time gets the best of three.
const SHORT: Duration = Duration::from_millis(50);

pub(crate) struct Point {
    pub(crate) bytes: usize,
    pub(crate) cost: Cost,
}

pub(crate) struct Growth {
    pub(crate) shape: &'static str,
    /// For ammonia, the article policy and the default policy.
    pub(crate) curves: [Vec<Point>; 3],
}

pub(crate) fn of_every_shape() -> Vec<Growth> {
    hostile::SHAPES.iter().map(of_shape).collect()
}

fn of_shape(shape: &Shape) -> Growth {
    eprintln!("{}", shape.name);
    let mut bodies = Vec::from(SIZES_KIB.map(|kib| shape.body(kib << 10)));
    // Some shapes stop growing.
    bodies.dedup();
    Growth {
        shape: shape.name,
        curves: SUBJECTS.map(|subject| curve(subject, &bodies)),
    }
}

/// Ends at the first body that is cut off.
fn curve(subject: Subject, bodies: &[String]) -> Vec<Point> {
    let mut points = Vec::new();
    for body in bodies {
        let (bytes, cost) = (body.len(), least_cost(subject, body));
        let is_cut_off = cost.end == End::CutOff;
        points.push(Point { bytes, cost });
        if is_cut_off {
            break;
        }
    }
    points
}

fn least_cost(subject: Subject, body: &str) -> Cost {
    let run = || measure(CHILD, subject, body, 0);
    let first = run();
    if first.time >= SHORT {
        return first;
    }
    let costs = [first, run(), run()].into_iter();
    costs.min_by_key(|cost| cost.time).expect("there are three")
}
