//! Turns the engine's errors into what the parent is told.

use std::error::Error as _;

use minijinja::{Error, ErrorKind};

use super::{render::TOO_DEEP, syntax::Site};
use crate::protocol::{Failure, Fault, Place, clip};

/// The engine's name for a task's own source.
pub(super) const MAIN: &str = "<template>";

pub(super) fn place(site: Site) -> Place {
    Place {
        include: (site.template != MAIN).then(|| clip(site.template)),
        // The lexer's count stops at `u16::MAX`, which so stands for any later line.
        line: (site.line < u16::MAX).then_some(site.line.into()),
    }
}

/// `reached` is the place, unless the error knows a better one.
pub(super) fn failure(error: &Error, reached: Site) -> Failure {
    let fault = match (error.kind(), error.detail()) {
        (ErrorKind::WriteFailure, _) => return Fault::Output.into(),
        (ErrorKind::SyntaxError, _) => Fault::Syntax,
        (ErrorKind::UndefinedError, _) => Fault::MissingValue,
        (ErrorKind::OutOfFuel, _) => Fault::Fuel,
        (_, Some(TOO_DEEP)) => Fault::Recursion,
        _ => Fault::Evaluation,
    };
    let detail = match (fault, error.detail()) {
        (Fault::Fuel | Fault::Recursion, _) => None,
        (_, Some(detail)) => Some(clip(detail)),
        (_, None) => Some(error.kind().to_string()),
    };
    let own = error.source().and_then(|source| source.downcast_ref());
    Failure {
        fault,
        place: place(*own.unwrap_or(&reached)),
        detail,
    }
}
