//! Compiles and renders one task, in an environment of its own.

use std::{borrow::Cow, collections::BTreeSet, io, mem, sync::Arc};

use minijinja::{Environment, Error, UndefinedBehavior, Value, syntax::SyntaxConfig};

use super::{failure::MAIN, names, percent, print, trace};
use crate::{
    Confinement, Missing,
    bounded::BoundedBuffer,
    confinement::Confined,
    protocol::{Failure, Fault, MissingValue, Task},
    template::Includes,
};

/// The only way to a stranger's template, and it takes a confined process to make one.
pub(super) struct Engine {
    confined: Confined,
    library: Environment<'static>,
}

impl Engine {
    pub(super) fn new(confined: Confined, library: Environment<'static>) -> Self {
        Self { confined, library }
    }

    pub(super) fn level(&self) -> Confinement {
        self.confined.level()
    }

    pub(super) fn prepare(&self, mut task: Task<'static>) -> Prepared<'_> {
        let mut sources = mem::take(&mut task.includes).into_owned();
        sources.insert(MAIN.into(), mem::take(&mut task.source));
        Prepared {
            library: &self.library,
            sources: Arc::new(sources),
            task,
            plain: None,
            traced: None,
        }
    }
}

/// A task whose sources are each compiled when they are first used, and then kept.
pub(super) struct Prepared<'a> {
    library: &'a Environment<'static>,
    /// The includes, and the task's own source as [`MAIN`].
    sources: Arc<Includes<'static>>,
    task: Task<'static>,
    plain: Option<Environment<'static>>,
    traced: Option<Environment<'static>>,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) text: Vec<u8>,
    pub(super) missing: BTreeSet<MissingValue>,
}

impl Prepared<'_> {
    pub(super) fn validate(&self) -> Result<Output, Failure> {
        let env = self.environment(percent::rewrite)?;
        for name in self.sources.keys() {
            env.get_template(name)?;
        }
        names::check(&env, &self.sources)?;
        Ok(Output::default())
    }

    pub(super) fn render(&mut self, context: &Value, room_bytes: usize) -> Result<Output, Failure> {
        let env = match &self.plain {
            Some(env) => env,
            None => self.plain.insert(self.environment(percent::rewrite)?),
        };
        let mut text = BoundedBuffer::new(self.task.max_output_bytes.min(room_bytes));
        let missing = run(env, context, &mut text);
        let text = text.finish().ok_or(Fault::Output)?;
        let mut missing = missing?;

        if !missing.is_empty()
            && let Ok(located) = self.trace(context)
            && !located.is_empty()
        {
            missing = located;
        }
        Ok(Output { text, missing })
    }

    /// Renders again, to learn which values were missing. Nothing else of this run is kept.
    fn trace(&mut self, context: &Value) -> Result<BTreeSet<MissingValue>, Error> {
        if let Some(env) = &self.traced {
            return run(env, context, &mut io::sink());
        }
        let mut env = self.environment(|source| trace::instrument(&percent::rewrite(source)))?;
        trace::install(&mut env);
        // The first run has shown that the work is within the fuel, which tracing adds to.
        env.set_fuel(None);
        run(self.traced.insert(env), context, &mut io::sink())
    }

    /// Frees the sources and what was compiled from them, to leave the heap to later tasks.
    pub(super) fn release(&mut self) {
        (self.plain, self.traced, self.sources) = (None, None, Arc::default());
    }

    fn environment(&self, read: fn(&str) -> String) -> Result<Environment<'static>, Error> {
        let task = &self.task;
        let mut env = self.library.clone();
        // Only in debug mode does an error say which value is missing.
        env.set_debug(true);
        env.set_fuel(Some(task.fuel));
        env.set_recursion_limit(task.recursion_limit);
        env.set_syntax(
            SyntaxConfig::builder()
                .keep_trailing_newline(task.keep_trailing_newline)
                .build()?,
        );
        env.set_undefined_behavior(match task.missing {
            Missing::Error => UndefinedBehavior::SemiStrict,
            Missing::Empty | Missing::Null => UndefinedBehavior::Chainable,
        });
        print::configure(&mut env, task);
        let sources = Arc::clone(&self.sources);
        env.set_loader(move |name| Ok(sources.get(name).map(Cow::as_ref).map(read)));
        Ok(env)
    }
}

fn run(
    env: &Environment<'_>,
    context: &Value,
    output: &mut dyn io::Write,
) -> Result<BTreeSet<MissingValue>, Error> {
    let template = env.get_template(MAIN)?;
    let mut rendered = template.render_captured_to(context.clone(), output)?;
    Ok(rendered.with_state_mut(trace::take_missing))
}
