//! What a row of the table has to do, and the rows that run in this process.

use std::hint::black_box;
use std::time::Instant;

use fumehood_core::{Context, Sanitizer};
use fumehood_fixtures::corpus::Article;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::Result;

/// One timed pass over the loaded bodies.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Pass {
    pub(crate) seconds: f64,
    pub(crate) output_bytes: usize,
}

pub(crate) trait Contender {
    /// Keeps `articles` for later passes, and warms up on them. A sanitizer returns its outputs.
    fn load(&mut self, articles: &[Article]) -> Result<Option<Vec<String>>>;

    /// Works through the loaded bodies once, dropping each output.
    fn pass(&mut self) -> Result<Pass>;
}

/// What is done to each body.
pub(crate) enum Work {
    /// With no base URL, since ammonia has none.
    Default(Box<Sanitizer>),
    WithBase(Box<Sanitizer>),
    Ammonia,
    Sha256,
    Copy,
}

impl Work {
    /// What `read` makes of the output, if this is a sanitizer.
    fn on<T>(&self, body: &str, context: &Context, read: fn(&str) -> T) -> Result<Option<T>> {
        match self {
            Self::Default(sanitizer) | Self::WithBase(sanitizer) => {
                return Ok(Some(read(sanitizer.clean_with(body, context)?.as_str())));
            }
            Self::Ammonia => return Ok(Some(read(&ammonia::clean(body)))),
            Self::Sha256 => _ = black_box(Sha256::digest(body)),
            Self::Copy => _ = black_box(body.to_owned()),
        }
        Ok(None)
    }
}

pub(crate) struct InProcess {
    work: Work,
    bodies: Vec<(String, Context)>,
}

impl InProcess {
    pub(crate) fn new(work: Work) -> Self {
        let bodies = Vec::new();
        Self { work, bodies }
    }
}

impl Contender for InProcess {
    fn load(&mut self, articles: &[Article]) -> Result<Option<Vec<String>>> {
        self.bodies.clear();
        for Article { html, base, .. } in articles {
            let context = match (&self.work, base) {
                (Work::WithBase(_), Some(base)) => Context::new().with_base(base)?,
                _ => Context::new(),
            };
            self.bodies.push((html.clone(), context));
        }
        (self.bodies.iter())
            .map(|(body, context)| self.work.on(body, context, str::to_owned))
            .collect()
    }

    fn pass(&mut self) -> Result<Pass> {
        let (mut output_bytes, started) = (0, Instant::now());
        for (body, context) in &self.bodies {
            let bytes = self.work.on(body, context, |html| black_box(html).len())?;
            output_bytes += bytes.unwrap_or(0);
        }
        Ok(Pass {
            seconds: started.elapsed().as_secs_f64(),
            output_bytes,
        })
    }
}
