"""Jinja2 itself, and Jinja2 with each of the worker's deliberate differences."""

import itertools
import json
import operator
import pprint
import random
import re
from collections.abc import Iterator, MappingView
from datetime import datetime, timezone
from unittest import mock
from zoneinfo import ZoneInfo

import jinja2
from jinja2 import idtracking, nodes, visitor

# docs/template-language.md gives the reason for each.
DIFFERENCES = ["constants", "keys", "lists", "one_meaning", "scopes", "unused_names"]
TAKE_NULL = ["batch", "groupby", "join", "list", "max", "min", "slice", "sort", "sum", "unique"]


def flags(ignorecase, multiline):
    """Ansible's arguments as those of `re`."""
    return (re.I if ignorecase else 0) | (re.M if multiline else 0)


def regex_search(value, regex, *groups, ignorecase=False, multiline=False):
    """The first match, or the groups of it that are named."""
    found = re.search(regex, str(value), flags(ignorecase, multiline))
    return found and ([found[int(name[1:])] for name in groups] if groups else found[0])


def date(value, format, tz=None):
    """An ISO 8601 time under a `strftime` pattern."""
    time = datetime.fromisoformat(value[:])
    return (time.astimezone(ZoneInfo(tz)) if tz else time).strftime(format)


def text(value):
    """`value` as text, which stays safe if it was."""
    return value if isinstance(value, str) else str(value)


# What the worker has beyond Jinja2, in the plainest Python.
MORE_FILTERS = {
    "bool": bool,
    "chain": itertools.chain,
    "lines": lambda value: text(value).splitlines(),
    "pluralize": lambda value: (
        "" if (len(value) if hasattr(value, "__len__") else value) == 1 else "s"
    ),
    "regex_findall": lambda value, regex, multiline=False, ignorecase=False: re.findall(
        regex, str(value), flags(ignorecase, multiline)
    ),
    "regex_replace": lambda value, pattern, new, ignorecase=False, multiline=False, count=0: re.sub(
        pattern, str(new), str(value), count=count, flags=flags(ignorecase, multiline)
    ),
    "regex_search": regex_search,
    "split": lambda value, *args: text(value).split(*args),
    "zip": zip,
} | dict.fromkeys(["dateformat", "datetimeformat", "timeformat"], date)
MORE_TESTS = {
    "endingwith": lambda value, end: text(value).endswith(end),
    "int": jinja2.tests.test_integer,
    "safe": jinja2.tests.test_escaped,
    "startingwith": lambda value, start: text(value).startswith(start),
}
MORE_FUNCTIONS = {
    "debug": str,
    "now": lambda: datetime.now(timezone.utc),
    "randrange": random.randrange,
}


class Measured(list):
    """A generator's items, which can be counted, indexed and printed."""


def measured(function):
    """The filter `function`, giving `Measured` in place of a generator."""

    def wrapper(*args, **kwargs):
        result = function(*args, **kwargs)
        return Measured(result) if isinstance(result, Iterator) else result

    wrapper.__dict__.update(getattr(function, "__dict__", {}))
    return wrapper


class FailsWhenUsed(dict):
    """Filters or tests, of which an unknown one fails only when it runs."""

    def get(self, name):
        """What the compiler asks, to see whether there is one."""
        return super().get(name, lambda *_: self[name])


class KeysBeforeMethods(visitor.NodeTransformer):
    """Makes `map.items` the key, unless it is called."""

    def visit_Call(self, node):
        """Leaves the callee's own name alone."""
        if not isinstance(node.node, nodes.Getattr):
            return self.generic_visit(node)
        name = node.node.attr
        node.node.attr = ""
        self.generic_visit(node)
        node.node.attr = name
        return node

    def visit_Getattr(self, node):
        """Sends the name of a map's method through the filter `key`."""
        self.generic_visit(node)
        if node.attr not in dir(dict):
            return node
        return nodes.Filter(node.node, "key", [nodes.Const(node.attr)], [], None, None, lineno=1)


def listed(value):
    """A range or a map's view as a list."""
    return list(value) if isinstance(value, range | MappingView) else value


def whole(value):
    """A float with no fraction as an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def with_counts(function, /, *args, **kwargs):
    """Calls `function`, making as few of its arguments `whole` as it needs."""
    given = dict(enumerate(args)) | kwargs
    floats = [key for key, value in given.items() if whole(value) is not value]
    for count in range(len(floats) + 1):
        for keys in itertools.combinations(floats, count):
            tried = given | {key: whole(given[key]) for key in keys}
            try:
                return function(*[tried.pop(at) for at in range(len(args))], **tried)
            except TypeError:
                if count == len(floats):
                    raise


def lenient(name, function, no_items):
    """The filter `function`, taking whole floats for counts, and `no_items` for a null list."""
    at = hasattr(function, "jinja_pass_arg")

    def wrapper(*args, **kwargs):
        args = list(args)
        if args[at] is None and name in TAKE_NULL:
            args[at] = no_items
        if name == "sum":
            args[at] = map(listed, args[at])
        return with_counts(function, *args, **kwargs)

    wrapper.__dict__.update(getattr(function, "__dict__", {}))
    return wrapper


@jinja2.pass_environment
def unique(environment, value, case_sensitive=False, attribute=None):
    """Jinja2's filter, which also tells lists and maps apart by their text."""
    fold = None if case_sensitive else jinja2.filters.ignore_case
    key_of, seen = jinja2.filters.make_attrgetter(environment, attribute, fold), set()
    for item in value:
        key = key_of(item)
        key = (dict, pprint.pformat(key)) if isinstance(key, list | dict) else key
        if key not in seen:
            seen.add(key)
            yield item


def through(name, node, *args):
    """`node|name(*args)`."""
    return node and nodes.Filter(node, name, list(args), [], None, None, lineno=1)


class OneMeaning(visitor.NodeTransformer):
    """Sends what Python's own operators would refuse through filters that take it."""

    def generic_visit(self, node):
        """Rewrites `node` after those within it."""
        super().generic_visit(node)
        match node:
            case nodes.Add():
                node.left, node.right = through("listed", node.left), through("listed", node.right)
            case nodes.Mul():
                return through("times", node.left, node.right)
            case nodes.Slice():
                for bound in node.fields:
                    setattr(node, bound, through("whole", getattr(node, bound)))
            case nodes.Getitem():
                node.node = through("indexed", node.node)
            case nodes.For():
                node.iter = through("or_no_items", node.iter)
        return node


class Environment(jinja2.Environment):
    """Jinja2 with `do`, `break` and `continue`, and the `differences` that are named."""

    def __init__(self, case, differences=()):
        """Takes the settings and includes of `case`."""
        self.differences = differences
        folds = "constants" not in differences
        super().__init__(
            autoescape=case["autoescape"],
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            finalize=None if folds else jinja2.pass_context(lambda _, value: value),
            keep_trailing_newline=True,
            loader=jinja2.DictLoader(case["includes"]),
            optimized=folds,
            undefined=jinja2.StrictUndefined if case["missing"] == "Strict" else jinja2.Undefined,
        )
        self.filters |= MORE_FILTERS
        self.tests |= MORE_TESTS
        self.globals |= MORE_FUNCTIONS
        if "keys" in differences:
            self.filters["key"] = lambda owner, name: (
                owner.get(name, self.undefined(name=name))
                if isinstance(owner, dict)
                else self.getattr(owner, name)
            )
        if "one_meaning" in differences:
            self.filters["unique"] = unique
        if "lists" in differences:
            self.filters = {name: measured(function) for name, function in self.filters.items()}
            is_sequence = self.tests["sequence"]
            self.tests["sequence"] = lambda it: is_sequence(it) and not isinstance(it, Measured)
        if "one_meaning" in differences:
            self.take_what_has_one_meaning([] if case["missing"] == "Lenient" else None)
        if "unused_names" in differences:
            self.filters, self.tests = FailsWhenUsed(self.filters), FailsWhenUsed(self.tests)

    def take_what_has_one_meaning(self, no_items):
        """Accepts what minijinja does, where Python only minds the type."""

        def indexed(value):
            return list(value) if isinstance(value, MappingView) else value

        def as_json(value):
            return (
                listed(value) if listed(value) is not value else json.JSONEncoder().default(value)
            )

        class Context(self.context_class):
            def call(self, function, /, *args, **kwargs):
                try:
                    return with_counts(super().call, function, *args, **kwargs)
                except TypeError:
                    # A pattern can ask for an item too, as in `{0[1]}`.
                    if getattr(function, "__name__", "") != "format":
                        raise
                    return super().call(function, *map(indexed, args), **kwargs)

        self.context_class = Context
        self.policies["json.dumps_kwargs"] = {"sort_keys": True, "default": as_json}
        self.filters = {name: lenient(name, it, no_items) for name, it in self.filters.items()} | {
            "indexed": indexed,
            "listed": listed,
            "or_no_items": lambda value: no_items if value is None else value,
            "times": lambda left, right: with_counts(operator.mul, left, right),
            "whole": whole,
        }

    def _generate(self, source, *args, **kwargs):
        if "one_meaning" in self.differences:
            source = OneMeaning().visit(source).set_environment(self)
        if "keys" in self.differences:
            source = KeysBeforeMethods().visit(source).set_environment(self)
        if "scopes" not in self.differences:
            return super()._generate(source, *args, **kwargs)
        store = idtracking.Symbols.store

        def load_then_store(symbols, name):
            symbols.load(name)
            store(symbols, name)

        def visit_with_filter(root, node):
            for child in node.iter_child_nodes(exclude=("target",)):
                root.sym_visitor.visit(child)

        with (
            mock.patch.object(idtracking.Symbols, "store", load_then_store),
            mock.patch.object(idtracking.RootVisitor, "visit_AssignBlock", visit_with_filter),
        ):
            return super()._generate(source, *args, **kwargs)
