//! The child process behind [`fumehood_benches::cost`].

fn main() {
    fumehood_benches::cost::child();
}
