//! Whole templates, and how they reach each other: `extends`, `block`, `include` and `import`.

use std::{collections::BTreeMap, fmt, mem, sync::Arc};

use minijinja::{
    Error, ErrorKind, State, Value,
    machinery::{
        Span,
        ast::{Block, Expr, Extends, FromImport, Import, Include, Spanned},
    },
    value::{Object, ObjectRepr},
};
use parking_lot::Mutex;

use super::{
    scope::{Frame, Level, Outer, Scope},
    sink::Sink,
};
use crate::{
    Escape,
    child::{
        escape,
        host::Origin,
        render::{Render, Result, invalid, nested, with_escape},
        syntax::Source,
        value::{Callable, Data, Undefined, collect, data, mismatch},
    },
};

/// What a template counts against the recursion limit, and what a block does.
const TEMPLATE_DEPTH: usize = 10;
const BLOCK_DEPTH: usize = 1;

type Version = (&'static Source, &'static Block<'static>);

/// What a template shares with those that it extends.
pub(super) struct Run {
    /// What is set at their top level.
    top: Arc<Scope>,
    changing: Mutex<Changing>,
}

#[derive(Default)]
struct Changing {
    /// The versions of each block, from the child's to the base's.
    blocks: BTreeMap<&'static str, Vec<Version>>,
    parent: Option<&'static Source>,
    /// The names at the top level that an importer does not get.
    imported: Vec<&'static str>,
    escape: Escape,
}

impl Run {
    pub(super) fn has_parent(&self) -> bool {
        self.changing.lock().parent.is_some()
    }

    pub(super) fn escape(&self) -> Escape {
        self.changing.lock().escape
    }

    pub(super) fn swap_escape(&self, escape: Escape) -> Escape {
        mem::replace(&mut self.changing.lock().escape, escape)
    }

    pub(super) fn export(&self, name: &'static str, value: Value) {
        self.changing.lock().imported.retain(|own| *own != name);
        self.top.set(name, value);
    }

    fn add_blocks(&self, source: &'static Source) {
        let blocks = &mut self.changing.lock().blocks;
        for block in &source.blocks {
            blocks.entry(block.name).or_default().push((source, block));
        }
    }

    fn version(&self, name: &str, index: usize) -> Option<Version> {
        self.changing.lock().blocks.get(name)?.get(index).copied()
    }

    fn frame(
        self: &Arc<Self>,
        state: &State,
        source: &'static Source,
        outer: &Arc<Scope>,
        level: Level,
    ) -> Frame {
        Frame {
            source,
            run: Arc::clone(self),
            scope: outer.inner(),
            block_scope: Arc::clone(outer),
            escape: Render::of(state).default_escape,
            level,
        }
    }

    fn write_block(
        self: &Arc<Self>,
        state: &mut State,
        name: &str,
        index: usize,
        outer: &Arc<Scope>,
        out: &mut Sink,
    ) -> Result<()> {
        let (source, block) = (self.version(name, index))
            .ok_or_else(|| invalid(format!("there is no block `{name}`")))?;
        if block.required && index == 0 {
            return Err(invalid(format!(
                "the block `{name}` is required, and no template fills it"
            )));
        }
        let frame = self.frame(state, source, outer, Level::Apart);
        // Jinja2 would not apply it to the block.
        if escape::current(state) != frame.escape {
            return Err(invalid("put `{% autoescape %}` inside the block"));
        }
        let absent = || Undefined::name(state, "super", ": no parent template has this block");
        frame.set(
            "super",
            self.block(name, index + 1, outer).unwrap_or_else(absent),
        );
        nested(state, BLOCK_DEPTH, |state| {
            frame.run_whole(state, &block.body, out)
        })
    }

    /// `self.name` or `super`.
    fn block(self: &Arc<Self>, name: &str, index: usize, outer: &Arc<Scope>) -> Option<Value> {
        let (_, block) = self.version(name, index)?;
        let fields = self
            .block(name, index + 1, outer)
            .map(|next| ("super", next));
        let (run, outer) = (Arc::clone(self), Arc::clone(outer));
        Some(Callable::with_fields(
            fields.into_iter().collect(),
            move |state, args| {
                args.bind([])?;
                let (text, ()) = Sink::capture(state, |state, out| {
                    run.write_block(state, block.name, index, &outer, out)
                })?;
                Ok(escape::captured(state, text))
            },
        ))
    }
}

pub(in crate::child) fn run(
    state: &mut State,
    source: &'static Source,
    context: &Value,
    out: &mut Sink,
) -> Result<()> {
    nested(state, 1, |state| {
        write(state, source, Outer::Context(context.clone()), out)
    })
    .map(drop)
}

fn write(
    state: &mut State,
    source: &'static Source,
    outer: Outer,
    out: &mut Sink,
) -> Result<Arc<Run>> {
    let escape = Render::of(state).default_escape;
    let run = Arc::new(Run {
        top: Scope::new(outer),
        changing: Mutex::default(),
    });
    run.swap_escape(escape);
    run.top.clear_at_end(state);
    run.add_blocks(source);
    with_escape(state, escape, |state| {
        write_with_parents(state, &run, source, out)
    })?;
    Ok(run)
}

fn write_with_parents(
    state: &mut State,
    run: &Arc<Run>,
    source: &'static Source,
    out: &mut Sink,
) -> Result<()> {
    (run.frame(state, source, &run.top, Level::Top)).run_whole(state, source.body, out)?;
    let parent = run.changing.lock().parent.take();
    parent.map_or(Ok(()), |parent| {
        nested(state, BLOCK_DEPTH, |state| {
            write_with_parents(state, run, parent, out)
        })
    })
}

impl Frame {
    /// The first template that exists among those that `name` gives.
    fn find(
        &self,
        state: &mut State,
        name: &'static Expr<'static>,
    ) -> Result<Result<&'static Source>> {
        self.using(state, name, |state, named| {
            let names = match data(named) {
                Data::List | Data::Tuple(_) => collect(state, named)?,
                _ => vec![named.clone()],
            };
            for name in &names {
                let text =
                    (name.as_str()).ok_or_else(|| mismatch("a template's name is text", name))?;
                if let Some(source) = Render::of(state).sources.get(text)? {
                    return Ok(Ok(source));
                }
            }
            let detail = format!("template not found: there is no include named {named:?}");
            Ok(Err(Error::new(ErrorKind::TemplateNotFound, detail)))
        })
    }

    /// Whether a statement ends in `with context` or `without context`.
    fn passes_context(&self, statement: Span) -> Option<bool> {
        let mut words = (self.source.words(statement).rev())
            .skip_while(|word| matches!(*word, "ignore" | "missing"));
        match (words.next()?, words.next()?) {
            ("context", "with") => Some(true),
            ("context", "without") => Some(false),
            _ => None,
        }
    }

    pub(super) fn extend(
        &self,
        state: &mut State,
        extends: &'static Extends<'static>,
    ) -> Result<()> {
        let parent = self.find(state, &extends.name)??;
        if self.level != Level::Top || self.run.has_parent() {
            return Err(invalid(
                "a template has one `extends`, outside every loop and block",
            ));
        }
        self.run.add_blocks(parent);
        self.run.changing.lock().parent = Some(parent);
        Ok(())
    }

    pub(super) fn run_block(
        &self,
        state: &mut State,
        block: &'static Spanned<Block<'static>>,
        out: &mut Sink,
    ) -> Result<()> {
        if self.level == Level::Top && self.run.has_parent() {
            return Ok(());
        }
        self.is_at(state, block.span());
        let is_scoped = self.source.words(block.span()).nth(2) == Some("scoped");
        let outer = if is_scoped {
            &self.scope
        } else {
            &self.block_scope
        };
        self.run.write_block(state, block.name, 0, outer, out)
    }

    pub(super) fn include(
        &self,
        state: &mut State,
        include: &'static Spanned<Include<'static>>,
        out: &mut Sink,
    ) -> Result<()> {
        let source = match self.find(state, &include.name)? {
            Err(_) if include.ignore_missing => return Ok(()),
            source => source?,
        };
        if self.passes_context(include.span()) == Some(false) {
            let module = self.module(state, source, false)?;
            return out.print(state, self.escape, &module, Origin::Value);
        }
        let outer = Outer::Scope(Arc::clone(&self.scope));
        nested(state, TEMPLATE_DEPTH, |state| {
            write(state, source, outer, out)
        })
        .map(drop)
    }

    /// A template that gets no context runs once, however often it is imported.
    fn module(
        &self,
        state: &mut State,
        source: &'static Source,
        with_context: bool,
    ) -> Result<Value> {
        let outer = if with_context {
            Outer::Scope(self.scope.snapshot())
        } else if let Some(module) = Render::of(state).modules.borrow().get(source.name) {
            return Ok(module.clone());
        } else {
            Outer::Nothing
        };
        let (text, run) = nested(state, TEMPLATE_DEPTH, |state| {
            Sink::capture(state, |state, out| write(state, source, outer, out))
        })?;
        let module = Value::from_object(Module { run, text });
        if !with_context {
            (Render::of(state).modules.borrow_mut()).insert(source.name, module.clone());
        }
        Ok(module)
    }

    fn imported(
        &self,
        state: &mut State,
        name: &'static Expr<'static>,
        statement: Span,
    ) -> Result<Value> {
        let source = self.find(state, name)??;
        let module = self.module(state, source, self.passes_context(statement) == Some(true))?;
        self.is_at(state, statement);
        Ok(module)
    }

    fn set_imported(&self, target: &'static Expr<'static>, value: Value) -> Result<()> {
        let Expr::Var(variable) = target else {
            return Err(invalid("`as` needs a plain name"));
        };
        self.set(variable.id, value);
        if self.level == Level::Top {
            self.run.changing.lock().imported.push(variable.id);
        }
        Ok(())
    }

    pub(super) fn import(
        &self,
        state: &mut State,
        import: &'static Spanned<Import<'static>>,
    ) -> Result<()> {
        let module = self.imported(state, &import.expr, import.span())?;
        self.set_imported(&import.name, module)
    }

    pub(super) fn import_names(
        &self,
        state: &mut State,
        import: &'static Spanned<FromImport<'static>>,
    ) -> Result<()> {
        let module = self.imported(state, &import.expr, import.span())?;
        for (name, alias) in &import.names {
            let Expr::Var(variable) = name else { continue };
            let absent = || Undefined::name(state, variable.id, ": the imported template lacks it");
            let found = module
                .as_object()
                .and_then(|module| module.get_value_by_str(variable.id));
            self.set_imported(alias.as_ref().unwrap_or(name), found.unwrap_or_else(absent))?;
        }
        Ok(())
    }
}

/// An imported template.
pub(in crate::child) struct Module {
    run: Arc<Run>,
    text: String,
}

impl Module {
    /// What `value` wrote, if it is one.
    pub(in crate::child) fn text(value: &Value) -> Option<&str> {
        Some(&value.downcast_object_ref::<Self>()?.text)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Object for Module {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name = key.as_str()?;
        let is_private = name.starts_with('_') || self.run.changing.lock().imported.contains(&name);
        self.run.top.own(name).filter(|_| !is_private)
    }
}

/// `self`, whose fields are the template's blocks.
pub(super) fn blocks(frame: &Frame) -> Value {
    let blocks = frame.run.changing.lock().blocks.clone();
    let field = |name| Some((name, frame.run.block(name, 0, &frame.block_scope)?));
    let fields = blocks.into_keys().filter_map(field).collect();
    Callable::with_fields(fields, |_, _| {
        Err(invalid("write `self.name()` to repeat a block"))
    })
}
