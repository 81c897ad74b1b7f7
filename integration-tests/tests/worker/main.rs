//! What the template worker renders and refuses, through real child processes.

mod contexts;
mod dates;
mod escaping;
mod events;
mod extensions;
mod hostile;
mod jinja;
mod jobs;
mod limits;
mod messages;
mod missing;
mod ordinary;
mod support;
mod urls;
mod validation;
