//! Expressions.

use std::collections::BTreeSet;

use minijinja::{
    Error, ErrorKind, State, Value,
    machinery::ast::{
        BinOp, BinOpKind, Call, CallArg, Compare, CompareOpKind, Expr, Filter, IfExpr, Map, Slice,
        Spanned, Test, UnaryOpKind,
    },
};

use super::{loops::Loop, scope::Frame, template};
use crate::{
    Escape,
    child::{
        escape,
        host::Origin,
        library::{self, methods},
        render::{Render, Result, invalid, pay_for_text},
        syntax::describe,
        value::{
            Args, Data, Dict, Entries, OutOfRange, Undefined, arithmetic, as_undefined, blame_null,
            call, collect, compare, data, entries, is_true, list, lookup, tuple,
        },
    },
};

type Expression = &'static Expr<'static>;

impl Frame {
    pub(super) fn evaluate(&self, state: &mut State, expr: Expression) -> Result<Value> {
        state.consume_fuel(1)?;
        let value = match expr {
            Expr::Const(constant) => Ok(constant.value.clone()),
            Expr::Var(variable) => {
                self.is_at(state, variable.span());
                return OutOfRange::refuse(self.variable(state, variable.id));
            }
            Expr::GetAttr(get) => self.get(state, expr, &get.expr, |_| Ok(get.name.into())),
            Expr::GetItem(get) => self.get(state, expr, &get.expr, |state| {
                self.evaluate(state, &get.subscript_expr)
            }),
            Expr::Slice(slice) => self.slice(state, slice),
            Expr::UnaryOp(op) => match op.op {
                UnaryOpKind::Not => self.test(state, &op.expr).map(|holds| (!holds).into()),
                UnaryOpKind::Neg => {
                    self.using(state, &op.expr, |_, value| arithmetic::negate(value))
                }
            },
            Expr::BinOp(op) => self.binary(state, op),
            Expr::Compare(chain) => self.compare(state, chain),
            Expr::IfExpr(choice) => self.choose(state, choice),
            Expr::Filter(filter) => self.filter(state, filter),
            Expr::Test(test) => self.perform_test(state, test),
            Expr::Call(call) => self.call(state, call, None),
            Expr::List(items) => self.evaluate_all(state, &items.items).map(list),
            Expr::Tuple(items) => self.evaluate_all(state, &items.items).map(tuple),
            Expr::Map(map) => self.map(state, map),
        }?;
        // Whatever is done with the value next fails here, and not in a macro that made it.
        self.is_at(state, expr.span());
        OutOfRange::refuse(value)
    }

    pub(super) fn variable(&self, state: &State, name: &'static str) -> Value {
        if name == "self" {
            return template::blocks(self);
        }
        let found = (self.scope.get(name)).or_else(|| Render::of(state).library.global(name));
        found.unwrap_or_else(|| {
            let advice = match name {
                "null" | "nil" => ": for a null, write `none`",
                _ if self.scope.has_context() => "",
                _ => ": to show this template the context, import it `with context`",
            };
            Undefined::name(state, name, advice)
        })
    }

    pub(super) fn test(&self, state: &mut State, expr: Expression) -> Result<bool> {
        let value = self.evaluate(state, expr)?;
        is_true(state, &value)
    }

    /// Does `work` with the value of `expr`, and names `expr` if that fails on a null.
    pub(super) fn using<T>(
        &self,
        state: &mut State,
        expr: Expression,
        work: impl FnOnce(&mut State, &Value) -> Result<T>,
    ) -> Result<T> {
        let value = self.evaluate(state, expr)?;
        work(state, &value).map_err(|error| naming(error, null(expr, &value)))
    }

    fn evaluate_all(&self, state: &mut State, all: &'static [Expr<'static>]) -> Result<Vec<Value>> {
        all.iter().map(|expr| self.evaluate(state, expr)).collect()
    }

    fn map(&self, state: &mut State, map: &'static Map<'static>) -> Result<Value> {
        let pair = |(key, value)| {
            let key = self.evaluate(state, key)?;
            Entries::check_key(state, &key)?;
            Ok((key, self.evaluate(state, value)?))
        };
        let pairs: Result<Vec<_>> = map.keys.iter().zip(&map.values).map(pair).collect();
        pairs.map(Dict::of)
    }

    fn get(
        &self,
        state: &mut State,
        expr: Expression,
        owner: Expression,
        key: impl FnOnce(&mut State) -> Result<Value>,
    ) -> Result<Value> {
        let (owner, key) = (self.evaluate(state, owner)?, key(state)?);
        let found = lookup::get(state, &owner, &key)?;
        Ok(found.unwrap_or_else(|| Undefined::lookup(state, expr, owner, key)))
    }

    fn slice(&self, state: &mut State, slice: &'static Slice<'static>) -> Result<Value> {
        let whole = self.evaluate(state, &slice.expr)?;
        let mut bound = |bound: &'static Option<_>| {
            (bound.as_ref()).map_or(Ok(().into()), |expr| self.evaluate(state, expr))
        };
        let bounds = [
            bound(&slice.start)?,
            bound(&slice.stop)?,
            bound(&slice.step)?,
        ];
        lookup::slice(state, &whole, &bounds)
            .map_err(|error| naming(error, null(&slice.expr, &whole)))
    }

    fn choose(&self, state: &mut State, choice: &'static IfExpr<'static>) -> Result<Value> {
        match (self.test(state, &choice.test_expr)?, &choice.false_expr) {
            (true, _) => self.evaluate(state, &choice.true_expr),
            (false, Some(otherwise)) => self.evaluate(state, otherwise),
            (false, None) => Ok(Undefined::omitted(state)),
        }
    }

    fn binary(&self, state: &mut State, op: &'static BinOp<'static>) -> Result<Value> {
        let left = self.evaluate(state, &op.left)?;
        if let BinOpKind::ScAnd | BinOpKind::ScOr = op.op {
            let decides = is_true(state, &left)? == matches!(op.op, BinOpKind::ScOr);
            return if decides {
                Ok(left)
            } else {
                self.evaluate(state, &op.right)
            };
        }
        let left_origin = Origin::of(state, &op.left, &left);
        let right = self.evaluate(state, &op.right)?;
        let null = null(&op.left, &left).or(null(&op.right, &right));
        let compare = |op| compare::holds(state, &left, op, &right).map(Value::from);
        let result = match op.op {
            BinOpKind::Eq => compare(CompareOpKind::Eq),
            BinOpKind::Ne => compare(CompareOpKind::Ne),
            BinOpKind::Lt => compare(CompareOpKind::Lt),
            BinOpKind::Lte => compare(CompareOpKind::Lte),
            BinOpKind::Gt => compare(CompareOpKind::Gt),
            BinOpKind::Gte => compare(CompareOpKind::Gte),
            BinOpKind::In => compare(CompareOpKind::In),
            BinOpKind::Add if left.as_str().and(right.as_str()).is_none() => {
                arithmetic::calculate(state, &left, op.op, &right)
            }
            BinOpKind::Concat | BinOpKind::Add => {
                let keeps_safety = self.escape != Escape::None || matches!(op.op, BinOpKind::Add);
                let is_safe = keeps_safety && (left.is_safe() || right.is_safe());
                let origins = [left_origin, Origin::of(state, &op.right, &right)];
                escape::join_from(state, &[left, right], origins, &"".into(), is_safe)
            }
            op => arithmetic::calculate(state, &left, op, &right),
        };
        result.map_err(|error| naming(error, null))
    }

    fn compare(&self, state: &mut State, chain: &'static Compare<'static>) -> Result<Value> {
        let mut left = (&chain.expr, self.evaluate(state, &chain.expr)?);
        for link in &chain.ops {
            let right = (&link.expr, self.evaluate(state, &link.expr)?);
            let null = null(left.0, &left.1).or(null(right.0, &right.1));
            if !compare::holds(state, &left.1, link.op, &right.1)
                .map_err(|error| naming(error, null))?
            {
                return Ok(false.into());
            }
            left = right;
        }
        Ok(true.into())
    }

    /// Evaluates `exprs`, to follow `first`.
    fn arguments(
        &self,
        state: &mut State,
        first: Option<(Option<Expression>, Value)>,
        exprs: &'static [CallArg<'static>],
    ) -> Result<(Args, Option<Expression>)> {
        let mut args = Args::default();
        let mut first_null = first
            .as_ref()
            .and_then(|(expr, value)| null((*expr)?, value));
        args.positional.extend(first.map(|(_, value)| value));
        for arg in exprs {
            let (CallArg::Pos(expr)
            | CallArg::Kwarg(_, expr)
            | CallArg::PosSplat(expr)
            | CallArg::KwargSplat(expr)) = arg;
            let value = self.evaluate(state, expr)?;
            first_null = first_null.or(null(expr, &value));
            match arg {
                CallArg::Pos(_) => args.positional.push(value),
                CallArg::Kwarg(name, _) => args.named.push(((*name).into(), value)),
                CallArg::PosSplat(_) => args.positional.extend(collect(state, &value)?),
                CallArg::KwargSplat(_) => args.named.extend(entries(state, &value)?),
            }
        }
        let distinct: Option<BTreeSet<_>> =
            args.named.iter().map(|(name, _)| name.as_str()).collect();
        if distinct.is_none_or(|distinct| distinct.len() < args.named.len()) {
            return Err(invalid("each named argument needs a name of its own"));
        }
        Ok((args, first_null))
    }

    fn filter(
        &self,
        state: &mut State,
        filter: &'static Spanned<Filter<'static>>,
    ) -> Result<Value> {
        let expr = filter
            .expr
            .as_ref()
            .expect("only a block's filter has no input");
        let input = self.evaluate(state, expr)?;
        let (args, null) = self.arguments(state, Some((Some(expr), input)), &filter.args)?;
        self.calls_at(state, filter.span());
        library::apply_filter(state, filter.name, args).map_err(|error| naming(error, null))
    }

    /// Passes a capture through its block's filters, and says whether the result can hold any markup
    /// but the capture's and the author's own.
    pub(super) fn filter_capture(
        &self,
        state: &mut State,
        chain: Expression,
        capture: Value,
    ) -> Result<(Value, bool)> {
        let Expr::Filter(filter) = chain else {
            unreachable!("the parser gives a block nothing but filters")
        };
        let (input, is_markup) = match &filter.expr {
            Some(earlier) => self.filter_capture(state, earlier, capture)?,
            None => (capture, true),
        };
        let (args, null) = self.arguments(state, Some((None, input)), &filter.args)?;
        let is_written_out = |arg: &CallArg<'_>| {
            matches!(
                arg,
                CallArg::Pos(Expr::Const(_)) | CallArg::Kwarg(_, Expr::Const(_))
            )
        };
        let adds_no_value = filter.args.iter().all(is_written_out)
            || args
                .values()
                .skip(1)
                .all(|value| value.is_number() || value.is_safe());
        let is_markup = is_markup && adds_no_value && library::keeps_escapes(state, filter.name);
        self.calls_at(state, filter.span());
        let value =
            library::apply_filter(state, filter.name, args).map_err(|error| naming(error, null))?;
        let is_safe = value.is_safe();
        Ok((value, is_markup || is_safe))
    }

    fn perform_test(
        &self,
        state: &mut State,
        test: &'static Spanned<Test<'static>>,
    ) -> Result<Value> {
        let input = self.evaluate(state, &test.expr)?;
        let (args, null) = self.arguments(state, Some((Some(&test.expr), input)), &test.args)?;
        self.calls_at(state, test.span());
        let holds = library::perform_test(state, test.name, args);
        holds.map(Value::from).map_err(|error| naming(error, null))
    }

    pub(super) fn call(
        &self,
        state: &mut State,
        expr: &'static Spanned<Call<'static>>,
        caller: Option<Value>,
    ) -> Result<Value> {
        let (target, method) = match &expr.expr {
            Expr::GetAttr(get) => (&get.expr, Some(get.name)),
            function => (function, None),
        };
        let subject = self.evaluate(state, target)?;
        let (mut args, null_argument) = self.arguments(state, None, &expr.args)?;
        args.named
            .extend(caller.map(|caller| ("caller".into(), caller)));
        self.calls_at(state, expr.span());
        let result = match (method, target, subject.downcast_object::<Loop>()) {
            (Some(method), ..) => methods::call(state, &subject, method, args),
            (None, _, Some(each)) => each.recurse(state, &args),
            (None, Expr::Var(name), _)
                if as_undefined(&subject).is_some() && self.scope.get(name.id).is_none() =>
            {
                let detail = format!("function {} is unknown", name.id);
                Err(Error::new(ErrorKind::UnknownFunction, detail))
            }
            (None, ..) => call(state, &subject, args),
        };
        let value =
            result.map_err(|error| naming(error, null(target, &subject).or(null_argument)))?;
        if method.is_some() {
            pay_for_text(state, &subject)?;
            pay_for_text(state, &value)?;
        }
        Ok(value)
    }
}

fn null(expr: Expression, value: &Value) -> Option<Expression> {
    match (expr, data(value)) {
        (Expr::Const(_), _) => None,
        (_, Data::Null) => Some(expr),
        // As in `pattern % (a, b)`.
        (Expr::Tuple(tuple), Data::Tuple(values)) => {
            (tuple.items.iter().zip(values)).find_map(|(expr, value)| null(expr, value))
        }
        _ => None,
    }
}

fn naming(error: Error, null: Option<Expression>) -> Error {
    match null {
        Some(expr) => blame_null(error, &format!("`{}`", describe(expr))),
        None => error,
    }
}
