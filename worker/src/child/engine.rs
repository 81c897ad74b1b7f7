//! Compiles and renders one task, in an environment of its own.

use std::{collections::BTreeSet, error::Error as StdError, iter};

use minijinja::{Environment, ErrorKind, UndefinedBehavior, Value, syntax::SyntaxConfig};

use super::{
    missing::{self, TooManyWarnings},
    print,
};
use crate::{
    Missing,
    bounded::BoundedBuffer,
    confinement::Confined,
    protocol::{Failure, Fault, MissingValue, Place, Task, clip},
};

/// The engine's name for a task's own source.
pub(super) const MAIN: &str = "<template>";

/// What earlier tasks have left of the limits on the whole batch.
pub(super) struct Room {
    pub(super) output_bytes: usize,
    pub(super) warnings: usize,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) text: Vec<u8>,
    pub(super) missing: BTreeSet<MissingValue>,
}

pub(super) fn validate(confined: &Confined, task: &Task<'_>) -> Result<Output, Failure> {
    compile(confined, task)?;
    Ok(Output::default())
}

pub(super) fn render(
    confined: &Confined,
    task: &Task<'_>,
    context: &Value,
    room: &mut Room,
) -> Result<Output, Failure> {
    let mut env = compile(confined, task)?;
    let start = match task.missing {
        Missing::Error => MAIN,
        Missing::Empty | Missing::Null => missing::watch(&mut env, room.warnings)?,
    };
    let mut text = BoundedBuffer::new(task.max_output_bytes.min(room.output_bytes));
    let rendered = env
        .get_template(start)?
        .render_captured_to(context.clone(), &mut text);

    let text = text.finish().ok_or(Fault::Output)?;
    let missing = rendered?.with_state_mut(missing::take_seen);
    room.output_bytes -= text.len();
    room.warnings -= missing.len();
    Ok(Output { text, missing })
}

fn compile<'a>(_: &Confined, task: &'a Task<'_>) -> Result<Environment<'a>, minijinja::Error> {
    let mut env = Environment::new();
    // Only in debug mode does the engine say which value is missing.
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

    for (name, source) in task.includes.iter() {
        env.add_template(name, source)?;
    }
    env.add_template(MAIN, &task.source)?;
    Ok(env)
}

pub(super) fn place(template: Option<&str>, line: Option<usize>) -> Place {
    Place {
        include: template.filter(|&name| name != MAIN).map(clip),
        // The engine's count stops at `u16::MAX`, which so stands for any later line.
        line: line
            .filter(|&line| line < u16::MAX.into())
            .and_then(|line| line.try_into().ok()),
    }
}

impl From<minijinja::Error> for Failure {
    fn from(error: minijinja::Error) -> Self {
        // Each include wraps the error of the one within, so the innermost is the cause.
        let chain = || iter::successors(Some(&error as &dyn StdError), |&error| error.source());
        let engine_errors = || chain().filter_map(<dyn StdError>::downcast_ref::<minijinja::Error>);
        let cause = engine_errors().last().unwrap_or(&error);
        let located = engine_errors()
            .filter(|error| error.line().is_some())
            .last()
            .unwrap_or(cause);

        let fault = match (cause.kind(), cause.detail()) {
            _ if chain().any(<dyn StdError>::is::<TooManyWarnings>) => Fault::Warnings,
            (ErrorKind::SyntaxError | ErrorKind::BadEscape, _) => Fault::Syntax,
            (ErrorKind::UndefinedError, _) => Fault::MissingValue,
            (ErrorKind::OutOfFuel, _) => Fault::Fuel,
            (ErrorKind::InvalidOperation, Some("recursion limit exceeded")) => Fault::Recursion,
            _ => Fault::Evaluation,
        };
        let detail = match (fault, cause.detail()) {
            (Fault::Fuel | Fault::Recursion | Fault::Warnings, _) => None,
            (Fault::Syntax | Fault::MissingValue, detail) => detail.map(clip),
            (_, Some(detail)) => Some(clip(&format!("{}: {detail}", cause.kind()))),
            (_, None) => Some(cause.kind().to_string()),
        };
        Self {
            fault,
            place: place(located.name(), located.line()),
            detail,
        }
    }
}
