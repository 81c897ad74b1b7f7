//! The renderer as a whole, with a cleaner that the test directs and a clock that it moves.

mod fairness;
mod rig;
mod schedules;
mod steps;
