"""The same calls to nh3 and to fumehood. `.ci/python` also runs nh3's own tests."""

import inspect
import json
import os
import random
import re
import sys
from pathlib import Path

import nh3
import pytest

import fumehood

PIECES = [
    *["x", " é😀 ", "&amp;", "<", "\0", "<!-- c -->", "</p>", "</a>", "<table>", "<b lang=en>"],
    *["<p class='a b' id=i style='color:red;top:0' data-x=1>", "<div align=LEFT title=t>"],
    *["<a href=/x rel=me>", "<a href=javascript:x>", "<a href=ftp://h/>", "<img src=a.png alt=b>"],
    *["<script>s<b></script>", "<iframe src=//h/>t<i></iframe>", "<svg viewbox=0><g>", "<my-tag>"],
]
KEYWORDS = {
    "tags": [set(), {"p", "a", "iframe", "my-tag"}, frozenset({"svg", "g", "img", "div"})],
    "clean_content_tags": [set(), {"textarea", "style"}],
    "attributes": [{}, {"*": {"id", "style", "src"}, "a": {"href"}}, {"svg": {"viewBox"}}],
    "attribute_filter": [lambda tag, name, value: None if name == "href" else f"{tag}-{value}"],
    "strip_comments": [False],
    "link_rel": [None, "nofollow"],
    "generic_attribute_prefixes": [{"data-"}],
    "tag_attribute_values": [{"div": {"align": {"left"}}}],
    "set_tag_attribute_values": [{"a": {"target": "_blank"}}],
    "url_schemes": [set(), {"javascript"}],
    "allowed_classes": [{"p": {"b"}}],
    "filter_style_properties": [{"color"}],
    "url_relative": [
        "deny",
        ("rewrite_with_base", "https://example.org/a/"),
        ("rewrite_with_root", "https://example.org/a/", "b/c.md"),
        str.upper,
    ],
    "id_prefix": ["u-"],
}
TAG = re.compile("<[^>]*>")
TAG_ATTRIBUTES = re.compile(r' [\w:-]+="[^"]*"')
# With these, nh3 only parses markup and writes it again without attributes.
STRUCTURE = {
    "tags": nh3.ALLOWED_TAGS | {"iframe", "my-tag", "svg", "g", "script"},
    "clean_content_tags": set(),
    "attributes": {"*": set()},
    "link_rel": None,
    "strip_comments": False,
}


def is_equal_or_mended(ours, theirs):
    """Only what a parser would read in another way is mended, and its text stays."""
    needs_mend = nh3.clean(theirs, **STRUCTURE) != TAG_ATTRIBUTES.sub("", theirs)
    return ours == theirs or (needs_mend and TAG.sub("", ours) == TAG.sub("", theirs))


def test_random_keywords_and_bodies_give_nh3s_strings():
    rng = random.Random(15)
    for _ in range(2000):
        names = rng.sample(list(KEYWORDS), rng.randrange(6))
        keywords = {name: rng.choice(KEYWORDS[name]) for name in names}
        body = "".join(rng.choices(PIECES, k=8))
        ours = fumehood.clean(body, **keywords)
        assert is_equal_or_mended(ours, nh3.clean(body, **keywords)), (body, keywords)
        assert fumehood.Cleaner(**keywords).clean(body) == ours, (body, keywords)
        assert fumehood.is_html(body) == nh3.is_html(body)
        tags = keywords.get("tags")
        assert is_equal_or_mended(fumehood.escape(body, tags), nh3.escape(body, tags)), (body, tags)


def fail(*_):
    raise KeyError("no")


@pytest.mark.parametrize("keyword", ["attribute_filter", "url_relative"])
@pytest.mark.parametrize(
    "callback",
    [fail, lambda *_: 1, lambda *_: b"x", lambda *_: "\ud800", lambda: "x", lambda *_: sys.exit()],
)
@pytest.mark.parametrize("repeats", [1, 200], ids=["with the GIL", "without"])
def test_a_failing_callback_is_reported_as_by_nh3(monkeypatch, keyword, callback, repeats):
    def outcome(module):
        reports = []
        monkeypatch.setattr(sys, "unraisablehook", reports.append)
        html = module.clean("<a href=/x title=t><video src=v>" * repeats, **{keyword: callback})
        assert reports
        return html, [(repr(report.exc_value), report.object) for report in reports]

    assert outcome(fumehood) == outcome(nh3)


@pytest.mark.parametrize(
    "keywords",
    [
        {"attributes": {"img": {"rel"}}},
        {"clean_content_tags": {"p"}},
        {"attributes": {"*": {"dir"}}, "tag_attribute_values": {"p": {"dir": {"rtl"}}}},
    ],
)
def test_a_contradiction_that_nh3_checks_names_the_same_cause(keywords):
    def cause(module):
        with pytest.raises(ValueError, match="tag") as error:
            module.Cleaner(**keywords)
        return str(error.value).replace(",", ";").split(";")[0]

    assert cause(fumehood) == cause(nh3)


@pytest.mark.skipif("FUMEHOOD_CORPUS" not in os.environ, reason="needs FUMEHOOD_CORPUS")
def test_the_corpus_gives_nh3s_strings():
    with Path(os.environ["FUMEHOOD_CORPUS"], "feeds.jsonl").open(encoding="utf-8") as rows:
        for row in map(json.loads, rows):
            ours, theirs = fumehood.clean(row["html"]), nh3.clean(row["html"])
            # nh3 takes a `tfoot` away and leaves its rows bare, and we give them a `tbody`.
            if "<tfoot" in row["html"]:
                ours, theirs = (re.sub("</?tbody>", "", html) for html in (ours, theirs))
            assert ours == theirs, row["source"]


@pytest.mark.parametrize("name", ["clean", "Cleaner", "clean_text", "escape", "is_html"])
def test_the_signatures_are_nh3s(name):
    ours, theirs = (dict(inspect.signature(getattr(m, name)).parameters) for m in (fumehood, nh3))
    ours.pop("budget", None)
    assert list(ours.values()) == list(theirs.values())


def test_the_constants_are_nh3s():
    names = [name for name in dir(nh3) if name.isupper()]
    assert len(names) == 4
    for name in names:
        assert getattr(fumehood, name) == getattr(nh3, name)


@pytest.mark.parametrize(
    ("html", "keywords"),
    [
        ("a\ud800", {}),
        ("a" * 5000 + "\udfff", {}),
        ("", {"tags": {"\ud800"}}),
        (b"<b>", {}),
        (None, {}),
        ("", {"tags": ["b"]}),
        ("", {"attributes": {"a": "href"}}),
        ("", {"attribute_filter": 1}),
        ("", {"strip_comments": None}),
        ("", {"unknown": 1}),
        ("", {"url_relative": "keep"}),
        ("", {"url_relative": ()}),
        ("", {"url_relative": (1,)}),
        ("", {"url_relative": ("other", "x")}),
        ("", {"url_relative": ("rewrite_with_base",)}),
        ("", {"url_relative": ("rewrite_with_base", 1)}),
        ("", {"url_relative": ("rewrite_with_base", "x")}),
        ("", {"url_relative": ("rewrite_with_root", "x")}),
        ("", {"url_relative": ("rewrite_with_root", "x", "")}),
        ("", {"url_relative": ("rewrite_with_root", "x", 1)}),
        ("", {"url_relative": ["deny"]}),
    ],
    ids=lambda value: ascii(value)[-48:],
)
def test_a_bad_argument_gets_nh3s_error(html, keywords):
    with pytest.raises((TypeError, ValueError)) as theirs:
        nh3.clean(html, **keywords)
    with pytest.raises(theirs.type) as ours:
        fumehood.clean(html, **keywords)
    assert (ours.type, str(ours.value)) == (theirs.type, str(theirs.value))
    assert vars(ours.value) == vars(theirs.value), "the notes, which name the argument"
