//! Visits every node of a syntax tree.

use minijinja::machinery::ast::{Call, CallArg, Expr, Macro, Spanned, Stmt};

#[derive(Clone, Copy)]
pub(in crate::child) enum Node {
    Statement(&'static Stmt<'static>),
    Expression(&'static Expr<'static>),
    /// In place of its expression. A callee that is a plain name is not visited.
    Call(&'static Spanned<Call<'static>>),
}

/// Visits each node before those within it.
pub(in crate::child) fn walk(body: &'static [Stmt<'static>], visit: &mut dyn FnMut(Node)) {
    for statement in body {
        visit(Node::Statement(statement));
        match statement {
            Stmt::EmitExpr(emit) => expressions([&emit.expr], visit),
            Stmt::ForLoop(each) => {
                let head = [&each.target, &each.iter];
                expressions(head.into_iter().chain(&each.filter_expr), visit);
                walk(&each.body, visit);
                walk(&each.else_body, visit);
            }
            Stmt::IfCond(branch) => {
                expressions([&branch.expr], visit);
                walk(&branch.true_body, visit);
                walk(&branch.false_body, visit);
            }
            Stmt::WithBlock(with) => {
                expressions(with.assignments.iter().flat_map(|(a, b)| [a, b]), visit);
                walk(&with.body, visit);
            }
            Stmt::Set(set) => expressions([&set.target, &set.expr], visit),
            Stmt::SetBlock(set) => {
                expressions(set.filter.iter().chain([&set.target]), visit);
                walk(&set.body, visit);
            }
            Stmt::AutoEscape(block) => {
                expressions([&block.enabled], visit);
                walk(&block.body, visit);
            }
            Stmt::FilterBlock(block) => {
                expressions([&block.filter], visit);
                walk(&block.body, visit);
            }
            Stmt::Block(block) => walk(&block.body, visit),
            Stmt::Import(import) => expressions([&import.expr, &import.name], visit),
            Stmt::FromImport(import) => {
                let names =
                    (import.names.iter()).map(|(name, alias)| alias.as_ref().unwrap_or(name));
                expressions(names.chain([&import.expr]), visit);
            }
            Stmt::Extends(extends) => expressions([&extends.name], visit),
            Stmt::Include(include) => expressions([&include.name], visit),
            Stmt::Macro(declared) => declaration(declared, visit),
            Stmt::CallBlock(block) => {
                call(&block.call, visit);
                declaration(&block.macro_decl, visit);
            }
            Stmt::Do(statement) => call(&statement.call, visit),
            Stmt::Template(template) => walk(&template.children, visit),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }
}

fn declaration(declared: &'static Macro<'static>, visit: &mut dyn FnMut(Node)) {
    expressions(declared.args.iter().chain(&declared.defaults), visit);
    walk(&declared.body, visit);
}

fn call(call: &'static Spanned<Call<'static>>, visit: &mut dyn FnMut(Node)) {
    visit(Node::Call(call));
    let callee = Some(&call.expr).filter(|callee| !matches!(callee, Expr::Var(_)));
    expressions(callee.into_iter().chain(arguments(&call.args)), visit);
}

fn arguments(args: &'static [CallArg<'static>]) -> impl Iterator<Item = &'static Expr<'static>> {
    args.iter().map(|arg| match arg {
        CallArg::Pos(expr)
        | CallArg::Kwarg(_, expr)
        | CallArg::PosSplat(expr)
        | CallArg::KwargSplat(expr) => expr,
    })
}

fn expressions(all: impl IntoIterator<Item = &'static Expr<'static>>, visit: &mut dyn FnMut(Node)) {
    for expr in all {
        expression(expr, visit);
    }
}

fn expression(expr: &'static Expr<'static>, visit: &mut dyn FnMut(Node)) {
    if let Expr::Call(called) = expr {
        return call(called, visit);
    }
    visit(Node::Expression(expr));
    match expr {
        Expr::Var(_) | Expr::Const(_) | Expr::Call(_) => {}
        Expr::Slice(slice) => {
            let bounds = [&slice.start, &slice.stop, &slice.step];
            expressions(bounds.into_iter().flatten().chain([&slice.expr]), visit);
        }
        Expr::UnaryOp(op) => expression(&op.expr, visit),
        Expr::BinOp(op) => expressions([&op.left, &op.right], visit),
        Expr::Compare(chain) => {
            let operands = chain.ops.iter().map(|op| &op.expr);
            expressions(operands.chain([&chain.expr]), visit);
        }
        Expr::IfExpr(choice) => {
            let first = [&choice.true_expr, &choice.test_expr];
            expressions(first.into_iter().chain(&choice.false_expr), visit);
        }
        Expr::Filter(filter) => {
            expressions(filter.expr.iter().chain(arguments(&filter.args)), visit);
        }
        Expr::Test(test) => expressions(arguments(&test.args).chain([&test.expr]), visit),
        Expr::GetAttr(get) => expression(&get.expr, visit),
        Expr::GetItem(get) => expressions([&get.expr, &get.subscript_expr], visit),
        Expr::List(list) => expressions(&list.items, visit),
        Expr::Tuple(tuple) => expressions(&tuple.items, visit),
        Expr::Map(map) => expressions(map.keys.iter().chain(&map.values), visit),
    }
}
