//! The renderer as a whole, with a cleaner that the test directs and a clock that it moves.

mod fairness;
mod hashing;
mod in_place;
mod rig;
mod runtimes;
mod schedules;
mod steps;
