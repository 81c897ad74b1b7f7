//! Runs one template in the worker, as often as there are contexts.

use std::env;
use std::fmt::Display;

use fumehood_worker::{Confinement, Export, Worker};
use serde_json::value::RawValue;
use tokio::runtime::Runtime;

use super::answer::{Answer, Failure, Place};
use super::{Args, MAX_INPUT_BYTES, WORKER_ARG};
use crate::input::InputError;
use crate::lines::Line;

/// How many rows are rendered at once, each in a process of its own.
pub(super) const CHILDREN: usize = 4;

/// The template, and a worker to run it. Dropping this reaps every child.
pub(super) struct Session<'a> {
    args: &'a Args,
    export: Export<'a>,
    worker: Worker,
    runtime: Runtime,
}

impl<'a> Session<'a> {
    pub(super) fn start(args: &'a Args) -> Result<Self, Failure> {
        args.check_repeats()?;
        let export = Export::new(args.template()?, args.max_output);
        let cannot_start = |cause: &dyn Display| {
            Failure::wrong_call(format_args!("cannot start the template worker: {cause}"))
        };
        let runtime = (tokio::runtime::Builder::new_current_thread().build())
            .map_err(|error| cannot_start(&error))?;
        let mut builder = Worker::builder();
        if args.no_seccomp {
            builder = builder.confinement(Confinement::Process);
        }
        let worker = builder
            .executable(env::current_exe().map_err(|error| cannot_start(&error))?)
            .arg(WORKER_ARG)
            .max_children(CHILDREN)
            .max_input_bytes(MAX_INPUT_BYTES)
            .build()
            .map_err(|error| Failure::of_worker(&error, args, None))?;
        Ok(Self {
            args,
            export,
            worker,
            runtime,
        })
    }

    pub(super) fn answer_once(&self) -> Result<Answer, Failure> {
        if self.args.validate {
            let checked = self.runtime.block_on(self.worker.validate(&self.export));
            checked.map_err(|error| Failure::of_worker(&error, self.args, None))?;
            return Ok(Answer::default());
        }
        match &self.args.context {
            Some(file) => self.render(self.args.read(file)?, Some(Place::new(file, None))),
            None => self.render("{}".into(), None),
        }
    }

    pub(super) fn answer_row(&self, Line { place, text }: Line<'_>) -> Answer {
        let row = Place::new(place.source, Some(place.line));
        let answer = match text {
            Ok(context) => self.render(context, Some(row.clone())),
            Err(error @ InputError::Unreadable(_)) => {
                return Failure::of_input(place.source, &error).into();
            }
            Err(error) => Err(Failure::of_input(place.source, &error)),
        };
        answer.unwrap_or_else(Answer::from).for_row(row)
    }

    fn render(&self, context: String, place: Option<Place>) -> Result<Answer, Failure> {
        // Checked but not built: a tree of values could take far more memory than the worker may.
        let context = RawValue::from_string(context)
            .map_err(|error| Failure::not_json(&error, place.clone()))?;
        match (self.runtime).block_on(self.worker.render(&self.export, &context)) {
            Ok(rendered) => Ok(Answer::rendered(rendered, self.args)),
            Err(error) => Err(Failure::of_worker(&error, self.args, place)),
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.runtime.block_on(self.worker.shutdown());
    }
}
