//! Turns the engine's errors into what the parent is told.

use std::{error::Error as StdError, iter};

use minijinja::ErrorKind;

use crate::protocol::{Failure, Fault, Place, clip};

/// The engine's name for a task's own source.
pub(super) const MAIN: &str = "<template>";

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
            (ErrorKind::SyntaxError | ErrorKind::BadEscape, _) => Fault::Syntax,
            (ErrorKind::UndefinedError, _) => Fault::MissingValue,
            (ErrorKind::OutOfFuel, _) => Fault::Fuel,
            (ErrorKind::InvalidOperation, Some("recursion limit exceeded")) => Fault::Recursion,
            _ => Fault::Evaluation,
        };
        let detail = match (fault, cause.detail()) {
            (Fault::Fuel | Fault::Recursion, _) => None,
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
