"""Runs the examples of the manual, and holds the stub's docs to the module's."""

import ast
import inspect
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fumehood import _native

ROOT = Path(__file__).parents[2]
PAGES = [
    *sorted(ROOT.glob("docs/python*.md")),
    *ROOT.glob("docs/*bleach.md"),
    ROOT / "python/README.md",
]
EXAMPLES = [
    example
    for page in PAGES
    for example in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]
[BACKFILL] = [example for example in EXAMPLES if "dask" in example]
EXAMPLES.remove(BACKFILL)


def run(folder, example, *arguments):
    """In a process of its own, since an example may replace a module or start others."""
    (folder / "example.py").write_text(example, "utf-8")
    command = [sys.executable, "example.py", *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=120)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(tmp_path, example):
    run(tmp_path, example)


def test_the_backfill_cleans_every_row_that_is_not_refused(tmp_path):
    rows = dict.fromkeys(range(1, 2500), "<img id=a src=a onerror=x><img src=//ads.example.net/a>")
    rows[1500] = "x" * (3 << 20)
    with closing(sqlite3.connect(tmp_path / "rows.db")) as db:
        with db:
            db.execute("CREATE TABLE entries (id INTEGER PRIMARY KEY, url, raw, html)")
            db.executemany("INSERT INTO entries VALUES (?, 'https://e.org/', ?, 0)", rows.items())
        assert run(tmp_path, BACKFILL, "rows.db") == "Refused: [1500]\n"
        cleaned = dict(db.execute("SELECT id, html FROM entries"))
    expected = {id: f'<img id="entry-{id}-a" src="https://e.org/a"><img>' for id in rows}
    assert cleaned == {**expected, 1500: 0}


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
