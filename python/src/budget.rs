//! What one clean may cost, and the exception when it would cost more.

use std::time::Duration;

use fumehood_core::{Budget as Limits, Limit, Refusal};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::argument::Argument;
use crate::pickle::{self, Reduced};

pyo3::create_exception!(
    fumehood,
    RefusedError,
    PyValueError,
    "The body passed a limit of its `Budget`, whose name is in `limit`."
);

const LIMIT_NAMES: [&str; 7] = [
    "input_bytes",
    "cpu_seconds",
    "output_bytes",
    "tree_bytes",
    "tree_depth",
    "host_steps",
    "work",
];

pub(crate) fn refused(py: Python<'_>, refusal: Refusal) -> PyErr {
    let name = match refusal {
        Refusal::TooLarge { .. } => "input_bytes",
        Refusal::TooSlow { limit } => match limit {
            Limit::CpuTime(_) => "cpu_seconds",
            Limit::OutputBytes(_) => "output_bytes",
            Limit::TreeBytes(_) => "tree_bytes",
            Limit::TreeDepth(_) => "tree_depth",
            Limit::HostSteps(_) => "host_steps",
            Limit::Work(_) => "work",
            Limit::DirectionChanges(_) => "direction_changes",
            _ => "other",
        },
        _ => "other",
    };
    let error = RefusedError::new_err(if LIMIT_NAMES.contains(&name) {
        format!("{refusal} (Budget.{name})")
    } else {
        refusal.to_string()
    });
    error
        .value(py)
        .setattr("limit", name)
        .err()
        .unwrap_or(error)
}

/// The limits on one clean. Past any of them it raises `RefusedError`. `None` lifts a limit.
///
/// The defaults admit any ordinary body of up to 2 MiB.
#[pyclass(module = "fumehood", frozen, eq, from_py_object)]
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Budget(pub(crate) Limits);

#[pymethods]
impl Budget {
    #[new]
    #[pyo3(signature = (
        *,
        input_bytes = Argument::of(Limits::DEFAULT.input_bytes()),
        cpu_seconds = Argument::of(Budget(Limits::DEFAULT).cpu_seconds()),
        output_bytes = Argument::of(Limits::DEFAULT.output_bytes()),
        tree_bytes = Argument::of(Limits::DEFAULT.tree_bytes()),
        tree_depth = Argument::of(Limits::DEFAULT.tree_depth()),
        host_steps = Argument::of(Limits::DEFAULT.host_steps()),
        work = Argument::of(Limits::DEFAULT.work()),
    ))]
    fn new(
        input_bytes: Argument<Option<usize>>,
        cpu_seconds: Argument<Option<f64>>,
        output_bytes: Argument<Option<usize>>,
        tree_bytes: Argument<Option<usize>>,
        tree_depth: Argument<Option<usize>>,
        host_steps: Argument<Option<usize>>,
        work: Argument<Option<usize>>,
    ) -> PyResult<Self> {
        let cpu_seconds = cpu_seconds.named("cpu_seconds")?;
        let cpu_time = cpu_seconds.map(Duration::try_from_secs_f64).transpose();
        let cpu_time = cpu_time.map_err(|_| {
            PyValueError::new_err("cpu_seconds must be a finite number from 0 up, or None")
        })?;
        Ok(Self(
            Limits::DEFAULT
                .with_input_bytes(input_bytes.named("input_bytes")?)
                .with_cpu_time(cpu_time)
                .with_output_bytes(output_bytes.named("output_bytes")?)
                .with_tree_bytes(tree_bytes.named("tree_bytes")?)
                .with_tree_depth(tree_depth.named("tree_depth")?)
                .with_host_steps(host_steps.named("host_steps")?)
                .with_work(work.named("work")?),
        ))
    }

    /// The length of the input, as UTF-8.
    #[getter]
    fn input_bytes(&self) -> Option<usize> {
        self.0.input_bytes()
    }

    /// The CPU time of the cleaning thread, callbacks included.
    #[getter]
    fn cpu_seconds(&self) -> Option<f64> {
        self.0.cpu_time().map(|time| time.as_secs_f64())
    }

    /// The length of the output, as UTF-8.
    #[getter]
    fn output_bytes(&self) -> Option<usize> {
        self.0.output_bytes()
    }

    /// The weight of the parse tree.
    #[getter]
    fn tree_bytes(&self) -> Option<usize> {
        self.0.tree_bytes()
    }

    /// It limits only ammonia, which this package never runs.
    #[getter]
    fn tree_depth(&self) -> Option<usize> {
        self.0.tree_depth()
    }

    /// The work on international host names and long URL paths.
    #[getter]
    fn host_steps(&self) -> Option<usize> {
        self.0.host_steps()
    }

    /// The counted work of all passes, in steps of about a nanosecond.
    #[getter]
    fn work(&self) -> Option<usize> {
        self.0.work()
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let limits = LIMIT_NAMES.map(|name| Ok(format!("{name}={}", slf.getattr(name)?)));
        let limits: Vec<_> = limits.into_iter().collect::<PyResult<_>>()?;
        Ok(format!("Budget({})", limits.join(", ")))
    }

    fn __hash__(slf: &Bound<'_, Self>) -> PyResult<isize> {
        slf.repr()?.hash()
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Reduced<'py>> {
        let keywords = PyDict::new(slf.py());
        for name in LIMIT_NAMES {
            keywords.set_item(name, slf.getattr(name)?)?;
        }
        pickle::reduce(slf.as_any(), &keywords)
    }
}
