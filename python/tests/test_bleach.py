"""`fumehood.bleach`: its own promises, and Bleach's trees on generated and real bodies."""

import json
import os
import pickle
import random
from functools import partial
from pathlib import Path

import bleach as theirs
import pytest
from bleach_trees import tree

import fumehood
import fumehood.bleach as bleach

SETTINGS = {
    # The benchmark has these too.
    **json.loads(Path(__file__).with_name("bleach_settings.json").read_bytes()),
    "no tags, stripped": {"tags": [], "strip": True},
}


def generated(pieces):
    choices = random.Random(1)
    return ["".join(choices.choices(pieces, k=choices.randint(1, 8))) for _ in range(500)]


@pytest.mark.parametrize("settings", [*SETTINGS.values(), {"strip_comments": False}])
def test_typed_text_gives_bleachs_tree(settings):
    pieces = "<b>|</b>|<p>|</p>|<script>|<textarea>|<a href='?a&copy'>|</a>|<x y='>'>|<!--a'-->"
    pieces += "|<?a?>|a| < |>|&amp;|&copy |&#65;|\a|\r\n|Vec<String>|<ul><li>|<div>"
    for text in generated(pieces.split("|")):
        assert tree(bleach.clean(text, **settings)) == tree(theirs.clean(text, **settings)), text


@pytest.mark.parametrize("parse_email", [False, True])
def test_linkify_gives_bleachs_tree(parse_email):
    pieces = " a.com| http://b.org/c| ftp://d.e.de:80| a.txt| (|) |. |, |/f_(g) |?h&i | é.fr"
    pieces += "| j.k@l.net |<a href=/m>n.com</a>|<pre>o.com</pre>| <x> |<br>|<!--p.com-->"
    for text in generated(pieces.split("|")):
        ours, expected = (
            module.linkify(text, skip_tags={"pre"}, parse_email=parse_email)
            for module in (bleach, theirs)
        )
        assert tree(ours) == tree(expected), text


@pytest.mark.skipif("FUMEHOOD_CORPUS" not in os.environ, reason="FUMEHOOD_CORPUS is not set")
@pytest.mark.parametrize("name", SETTINGS)
def test_the_corpus_gives_bleachs_trees(name):
    rows = (Path(os.environ["FUMEHOOD_CORPUS"]) / "feeds.jsonl").read_bytes().splitlines()
    # Bleach needs half a minute for all of them.
    bodies = [json.loads(row)["html"] for row in rows[::5]]
    ours, expected = bleach.Cleaner(**SETTINGS[name]), theirs.Cleaner(**SETTINGS[name])
    same = sum(tree(ours.clean(body)) == tree(expected.clean(body)) for body in bodies)
    assert same >= 0.97 * len(bodies)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tags": ["SCRIPT"]}, "^tags: .*`script`.*Take it off the list"),
        ({"attributes": ["onclick"]}, "^attributes: .*`onclick`"),
        ({"attributes": {"a": ["formaction"]}}, "^attributes: .*`formaction`"),
        ({"protocols": ["javascript"]}, "^protocols: .*`javascript`"),
        (
            {"attributes": ["style"], "css_sanitizer": bleach.CSSSanitizer(["position"])},
            "^css_sanitizer: .*`position`",
        ),
        ({"filters": [theirs.linkifier.LinkifyFilter]}, "^filters: .*needs html5lib.*callback"),
    ],
)
def test_a_setting_that_cannot_be_safe_says_what_to_do(settings, message):
    with pytest.raises(ValueError, match=message):
        bleach.Cleaner(**settings)


@pytest.mark.parametrize("value", [7, "abc", [7]])
@pytest.mark.parametrize(
    ("function", "argument"),
    [
        (bleach.clean, name)
        for name in ("tags", "attributes", "protocols", "css_sanitizer", "budget")
    ]
    + [(bleach.linkify, name) for name in ("callbacks", "skip_tags")],
)
def test_a_bad_argument_is_named(function, argument, value):
    with pytest.raises(TypeError, match=argument):
        function("a", **{argument: value})


def test_no_function_can_allow_script():
    def steal(link, new):
        return {**link, (None, "onclick"): "steal()", (None, "href"): "javascript:steal()"}

    text = "<b onclick=steal() data-a=1 class=c style=top:0>a.com</b><a href=javascript:steal()>"
    filters = [partial(bleach.LinkifyFilter, callbacks=[bleach.callbacks.target_blank, steal])]
    cleaner = bleach.Cleaner(attributes=lambda tag, name, value: name != "style", filters=filters)
    expected = '<b data-a="1" class="c"><a target="_blank">a.com</a></b><a></a>'
    assert tree(cleaner.clean(text)) == tree(expected)


def test_a_function_alone_keeps_no_style():
    html = bleach.clean("<b style=color:red>", attributes=lambda tag, name, value: True)
    assert html == '<b style=""></b>'


def test_what_a_function_raises_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        bleach.clean("<a href=a>", attributes=lambda tag, name, value: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bleach.linkify("a.com", callbacks=[lambda link, new: 1 / 0])


def test_data_frames_and_svg_are_allowed_as_far_as_is_safe():
    cleaner = bleach.Cleaner(
        ["a", "iframe", "img", "svg"], ["href", "src"], ["data", "https"], frame_hosts=["a.example"]
    )
    images = '<img src="data:image/png,a"><img src="data:image/svg+xml,a"><a href="data:,a">'
    assert cleaner.clean(images) == '<img src="data:image/png,a"><img><a></a>'
    for host in ("a.example", "b.example"):
        html = cleaner.clean(f"<iframe src=https://{host}/></iframe>")
        assert ("<iframe" in html, "allow-same-origin" in html) == (True, host == "a.example")
    insecure = "<iframe src=http://a.example/></iframe>"
    assert cleaner.clean(insecure) == insecure.replace("<", "&lt;").replace(">", "&gt;")
    figure = cleaner.clean("<svg width=9 height=9 onload=steal()><path/></svg>")
    assert figure == '<svg height="9" width="9"><path></path></svg>'


def test_only_a_style_is_spaced():
    css = bleach.CSSSanitizer(["color", "font-family"])
    text = """<b title=" style=" style='color:red;top:0;font-family:"a;b:c"'> style="a:b;"</b>"""
    assert bleach.clean(text, attributes=["style", "title"], css_sanitizer=css) == (
        '<b title=" style=" style="color: red; font-family: &quot;a;b:c&quot;;"> style="a:b;"</b>'
    )
    assert css.sanitize_css("top:0;COLOR:red") == "color: red;"
    assert css.sanitize_css("color:rgb(1, 2,3)!important") == "color: rgb(1,2,3) !important;"


def test_a_subclass_can_take_more_out_of_a_style():
    class NoRed(bleach.CSSSanitizer):
        def sanitize_css(self, style):
            return super().sanitize_css(style).replace("red", "blue;position:fixed")

    html = bleach.clean("<b style=color:red>", attributes=["style"], css_sanitizer=NoRed())
    assert html == '<b style="color: blue;"></b>'


def test_a_changed_list_counts_from_the_next_body():
    attributes = {"b": []}
    cleaner = pickle.loads(pickle.dumps(bleach.Cleaner(attributes=attributes)))
    assert cleaner.clean("<b id=a>") == "<b></b>"
    cleaner.attributes["b"].append("id")
    assert cleaner.clean("<b id=a>") == '<b id="a"></b>'


def test_linkify_alone_sanitizes_nothing_and_leaves_a_script_as_it_is():
    text = "<script>a.com<b</script><p onclick=a>"
    assert bleach.linkify(text) == text


def test_a_lone_surrogate_is_cleaned():
    assert bleach.clean("\ud800<x>") == bleach.linkify("\ud800<x>") == "\ufffd&lt;x&gt;"


@pytest.mark.parametrize("piece", ["a.", "a-", "(", "a@", "a.com/", "http:", "<a ", "<!--", "a.b@"])
def test_text_that_stalls_a_pattern_comes_through(piece):
    html = bleach.linkify(piece * 100_000 + " a.com", parse_email=True)
    assert "a.com" in html


def test_a_costly_body_is_refused_and_a_long_one_is_not():
    assert len(bleach.clean("word " * 1_000_000)) == 5_000_000
    opened = "".join(f"<b id={number}>" for number in range(5000))
    with pytest.raises(fumehood.RefusedError):
        bleach.clean(f"<li>{opened}" + "<li>a" * 50_000)


def test_the_usual_lists_for_svg_and_mathml_are_taken():
    attributes = {"svg": ["xmlns", "viewBox"], "math": ["xmlns"]}
    cleaner = bleach.Cleaner(["svg", "title", "path", "math", "mi"], attributes)
    typed = "<math xmlns=a><mi>x</mi></math><svg xmlns=a width=9 height=9><path/></svg>"
    expected = '<math><mi>x</mi></math><svg height="9" width="9"><path></path></svg>'
    assert cleaner.clean(typed) == expected
