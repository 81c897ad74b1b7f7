//! Looks up the filters, tests, functions and includes that a source names, without running it.

use std::collections::BTreeSet;

use minijinja::{
    ErrorKind, Value,
    machinery::{
        Span,
        ast::{CallArg, Expr, Stmt},
    },
};

use super::{
    engine::Sources,
    library::Library,
    render::Result,
    syntax::{Node, Source, walk},
};

pub(super) fn check(library: &Library, sources: &Sources, all: &[&'static Source]) -> Result<()> {
    let mut known = Known {
        library,
        sources,
        variables: BTreeSet::from(["loop", "super", "caller"]),
        optional: BTreeSet::new(),
    };
    for source in all {
        walk(source.body, &mut |node| known.learn(node));
    }
    for source in all {
        let mut first = None;
        walk(source.body, &mut |node| {
            first = first.take().or_else(|| known.fault(node));
        });
        if let Some((span, detail)) = first {
            return Err(source.site(span).error(ErrorKind::InvalidOperation, detail));
        }
    }
    Ok(())
}

struct Known<'a> {
    library: &'a Library,
    sources: &'a Sources,
    /// A context holds nothing that can be called. So a function is unknown unless it is a global,
    /// a macro, or a name that some source also uses in another way, and so may have bound.
    variables: BTreeSet<&'static str>,
    /// The names that a source asks about, as in `{% if 'markdown' is filter %}`.
    optional: BTreeSet<&'static str>,
}

impl Known<'_> {
    fn learn(&mut self, node: Node) {
        match node {
            Node::Expression(Expr::Var(variable)) => self.variables.extend([variable.id]),
            Node::Statement(Stmt::Macro(declared)) => self.variables.extend([declared.name]),
            Node::Expression(Expr::Test(test)) if matches!(test.name, "filter" | "test") => {
                self.optional.extend(string(&test.expr));
            }
            _ => {}
        }
    }

    fn fault(&self, node: Node) -> Option<(Span, String)> {
        match node {
            Node::Expression(Expr::Filter(filter)) => {
                let argument = |position| match filter.args.get(position)? {
                    CallArg::Pos(expr) => string(expr),
                    _ => None,
                };
                let fault = self
                    .unknown_filter(filter.name)
                    .or_else(|| match filter.name {
                        "map" => self.unknown_filter(argument(0)?),
                        "select" | "reject" => self.unknown_test(argument(0)?),
                        "selectattr" | "rejectattr" => self.unknown_test(argument(1)?),
                        _ => None,
                    });
                Some((filter.span(), fault?))
            }
            Node::Expression(Expr::Test(test)) => {
                Some((test.span(), self.unknown_test(test.name)?))
            }
            Node::Call(call) => match &call.expr {
                Expr::Var(name)
                    if !self.variables.contains(name.id)
                        && self.library.global(name.id).is_none() =>
                {
                    Some((name.span(), format!("function {} is unknown", name.id)))
                }
                _ => None,
            },
            Node::Statement(Stmt::Include(include)) if !include.ignore_missing => {
                self.missing_include(&include.name)
            }
            Node::Statement(Stmt::Extends(extends)) => self.missing_include(&extends.name),
            Node::Statement(Stmt::Import(import)) => self.missing_include(&import.expr),
            Node::Statement(Stmt::FromImport(import)) => self.missing_include(&import.expr),
            _ => None,
        }
    }

    fn unknown_filter(&self, name: &str) -> Option<String> {
        (!self.library.has_filter(name) && !self.optional.contains(name))
            .then(|| format!("filter {name} is unknown"))
    }

    fn unknown_test(&self, name: &str) -> Option<String> {
        (!self.library.has_test(name) && !self.optional.contains(name))
            .then(|| format!("test {name} is unknown"))
    }

    /// Only a name that is a string, or a list of them, is known before the template runs.
    fn missing_include(&self, expr: &Expr<'_>) -> Option<(Span, String)> {
        let named = matches!(expr, Expr::Const(_) | Expr::List(_) | Expr::Tuple(_))
            .then(|| expr.as_const())??;
        let choices: Vec<_> = match named.as_object() {
            Some(list) => list.try_iter()?.collect(),
            None => vec![named.clone()],
        };
        let exists = |name: &Value| name.as_str().is_some_and(|name| self.sources.has(name));
        (!choices.is_empty() && !choices.iter().any(exists)).then(|| {
            (
                expr.span(),
                format!("template not found: there is no include named {named:?}"),
            )
        })
    }
}

fn string(expr: &'static Expr<'static>) -> Option<&'static str> {
    match expr {
        Expr::Const(constant) => constant.value.as_str(),
        _ => None,
    }
}
