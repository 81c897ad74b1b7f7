//! What the template worker renders and refuses, through real child processes.

mod escaping;
mod hostile;
mod jobs;
mod limits;
mod missing;
mod ordinary;
mod support;
