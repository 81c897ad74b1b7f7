//! An expression as a message quotes it.

use minijinja::machinery::ast::Expr;

/// A longer path loses its start.
const MAX_STEPS: usize = 16;

pub(in crate::child) fn describe(expr: &Expr<'_>) -> String {
    within(expr, MAX_STEPS)
}

fn within(expr: &Expr<'_>, steps: usize) -> String {
    let part = |expr| within(expr, steps - 1);
    match expr {
        _ if steps == 0 => "…".into(),
        Expr::Var(variable) => variable.id.into(),
        Expr::GetAttr(get) => format!("{}.{}", part(&get.expr), get.name),
        Expr::GetItem(get) => format!("{}[{}]", part(&get.expr), part(&get.subscript_expr)),
        Expr::Slice(slice) => format!("{}[…]", part(&slice.expr)),
        Expr::Call(call) if call.args.is_empty() => format!("{}()", part(&call.expr)),
        Expr::Call(call) => format!("{}(…)", part(&call.expr)),
        Expr::Filter(filter) => {
            let input = filter.expr.as_ref().map(part).unwrap_or_default();
            format!("{input}|{}", filter.name)
        }
        Expr::Const(constant) => format!("{:?}", constant.value),
        Expr::UnaryOp(_) => (expr.as_const()).map_or("(…)".into(), |value| value.to_string()),
        _ => "(…)".into(),
    }
}
