//! Renders one task, with sources and a state of its own.

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    mem,
    sync::{Arc, OnceLock},
};

use minijinja::{
    AutoEscape, Environment, UndefinedBehavior, Value,
    machinery::{self, Instructions},
};

use super::{
    autoescape,
    eval::{self, Variables},
    failure::{MAIN, failure},
    library::Library,
    names,
    render::{Render, Result},
    syntax::{Site, Source},
};
use crate::{
    Confinement, Escape, Missing,
    confinement::Confined,
    protocol::{Failure, Fault, MissingValue, Task},
};

const START: Site = Site {
    template: MAIN,
    line: u16::MAX,
};

/// The only way to a stranger's template, and it takes a confined process to make one.
pub(super) struct Engine {
    confined: Confined,
    library: &'static Library,
}

impl Engine {
    pub(super) fn new(confined: Confined, library: Library) -> Self {
        let library = Box::leak(Box::new(library));
        Self { confined, library }
    }

    pub(super) fn level(&self) -> Confinement {
        self.confined.level()
    }

    pub(super) fn prepare(&self, mut task: Task<'static>) -> Prepared {
        let mut texts = mem::take(&mut task.includes).into_owned();
        texts.insert(MAIN.into(), mem::take(&mut task.source));
        let source = |(name, text): (Cow<'_, str>, Cow<'_, str>)| {
            let mut text = &*text.into_owned().leak();
            if !task.keep_trailing_newline {
                text = text.strip_suffix('\n').unwrap_or(text);
                text = text.strip_suffix('\r').unwrap_or(text);
            }
            (&*name.into_owned().leak(), (text, OnceLock::new()))
        };
        let sources = Arc::new(Sources(texts.into_iter().map(source).collect()));

        let mut environment = self.library.environment();
        environment.set_fuel(Some(task.fuel));
        environment.set_undefined_behavior(match task.missing {
            Missing::Strict => UndefinedBehavior::Strict,
            Missing::Error => UndefinedBehavior::SemiStrict,
            Missing::Lenient => UndefinedBehavior::Lenient,
            Missing::Empty | Missing::Null => UndefinedBehavior::Chainable,
        });
        Prepared {
            library: self.library,
            environment,
            sources,
            task,
        }
    }
}

/// The includes, and the task's own source as [`MAIN`]. Each is parsed when it is first used.
pub(super) struct Sources(BTreeMap<&'static str, (&'static str, OnceLock<&'static Source>)>);

impl Sources {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn get(&self, name: &str) -> Result<Option<&'static Source>> {
        let Some((name, (text, parsed))) = self.0.get_key_value(name) else {
            return Ok(None);
        };
        if parsed.get().is_none() {
            parsed.set(Source::parse(name, text)?).ok();
        }
        Ok(parsed.get().copied())
    }
}

pub(super) struct Prepared {
    library: &'static Library,
    environment: Environment<'static>,
    sources: Arc<Sources>,
    task: Task<'static>,
}

#[derive(Default)]
pub(super) struct Output {
    pub(super) text: String,
    pub(super) missing: BTreeSet<MissingValue>,
}

impl Prepared {
    pub(super) fn validate(&self) -> Result<Output, Failure> {
        let all = self
            .sources
            .0
            .keys()
            .filter_map(|name| self.sources.get(name).transpose());
        (all.collect::<Result<Vec<_>>>())
            .and_then(|all| names::check(self.library, &self.sources, &all))
            .map_err(|error| failure(&error, START))?;
        Ok(Output::default())
    }

    pub(super) fn render(&self, context: &Value, room_bytes: usize) -> Result<Output, Failure> {
        let (task, variables) = (&self.task, Arc::<Variables>::default());
        let auto_escape = match task.escape {
            Escape::None => AutoEscape::None,
            Escape::Html => AutoEscape::Html,
            Escape::Json => AutoEscape::Json,
            Escape::Url => AutoEscape::Custom("url".into()),
            Escape::Csv => AutoEscape::Custom("csv".into()),
        };
        // Running no instructions is the one way to a `State` with variables and escaping.
        let (nothing, blocks) = (Instructions::new(MAIN, ""), autoescape::blocks());
        let root = Value::from_dyn_object(Arc::clone(&variables));
        let mut unused = String::new();
        let mut unused = machinery::make_string_output(&mut unused);
        let (_, mut state) = machinery::eval(
            &self.environment,
            &nothing,
            root,
            &blocks,
            &mut unused,
            auto_escape,
        )
        .map_err(|error| failure(&error, START))?;
        state.get_or_insert_extension(Render {
            library: self.library,
            sources: Arc::clone(&self.sources),
            missing: task.missing,
            null_text: task.null_text.as_deref().map(Value::from),
            default_escape: task.escape,
            escape: Cell::new(task.escape),
            hosts: RefCell::default(),
            has_quoted_capture: Cell::default(),
            site: Cell::new(START),
            variables,
            depth_left: Cell::new(task.recursion_limit),
            modules: RefCell::default(),
            missing_arguments: RefCell::default(),
            warnings: RefCell::default(),
            undo: RefCell::default(),
        });

        let mut out = eval::Sink::new(&state, task.max_output_bytes.min(room_bytes));
        let result = self.sources.get(MAIN).and_then(|source| {
            eval::run(
                &mut state,
                source.expect("a task has its own source"),
                context,
                &mut out,
            )
        });
        let render = Render::of(&state);
        result.map_err(|error| failure(&error, render.site.get()))?;
        let (text, values) = out.finish();
        if values.change_host(&state, &text) {
            return Err(Fault::Host.into());
        }
        Ok(Output {
            text,
            missing: render.warnings.take(),
        })
    }
}
