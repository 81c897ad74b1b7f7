"""A pytest plugin that runs Bleach's own tests on `fumehood.bleach`, and counts those that pass.

A result passes if it parses to the same tree as the expected one.
"""

import sys

import html5lib
import pytest

import fumehood.bleach as ours

PASSES_MIN = 320


def tree(html):
    """The elements, attributes, comments and text of `html`, as html5lib reads them."""

    def node(element):
        children = [(node(child), child.tail or "") for child in element]
        return (str(element.tag), dict(element.attrib), element.text or "", children)

    return node(html5lib.parseFragment(html))


class Markup(str):
    """Equal to any markup with the same tree."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return isinstance(other, str) and tree(str(self)) == tree(str(other))


def as_markup(function):
    return lambda *arguments, **keywords: Markup(function(*arguments, **keywords))


def pytest_configure():
    # Two tests import Bleach's copy of html5lib, to make their cases.
    import bleach._vendor.html5lib.constants
    import bleach.html5lib_shim  # noqa: F401

    sys.modules["bleach"] = ours
    for name in ("callbacks", "css_sanitizer", "linkifier", "sanitizer"):
        sys.modules[f"bleach.{name}"] = getattr(ours, name)
    for owner, name in [(ours, "clean"), (ours.Cleaner, "clean"), (ours.Linker, "linkify")]:
        setattr(owner, name, as_markup(getattr(owner, name)))


def pytest_collection_modifyitems(items):
    # Bleach fails the marked ones itself. They count as any other.
    for item in items:
        item.own_markers = [mark for mark in item.own_markers if mark.name != "xfail"]


def pytest_sessionfinish(session):
    passed = len(session.config.pluginmanager.get_plugin("terminalreporter").stats["passed"])
    print(f"\n{passed} of {len(session.items)} pass, and at least {PASSES_MIN} have to")
    if passed >= PASSES_MIN:
        session.exitstatus = pytest.ExitCode.OK
