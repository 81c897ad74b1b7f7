"""Runs the examples of the manual, and holds the stub's docs to the module's."""

import ast
import inspect
import re
from pathlib import Path

import pytest

from fumehood import _native

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    example
    for page in ["docs/python.md", "python/README.md"]
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(example):
    exec(example, {})


def stub_docs(stub, owner):
    for node in stub.body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            item = getattr(owner, node.name)
            yield ast.get_docstring(node), inspect.getdoc(item)
            yield from stub_docs(node, item)


def test_editors_and_help_show_the_same_docs():
    stub = Path(_native.__file__).with_name("_native.pyi").read_text("utf-8")
    in_stub, in_module = zip(*stub_docs(ast.parse(stub), _native), strict=True)
    assert in_stub == in_module
