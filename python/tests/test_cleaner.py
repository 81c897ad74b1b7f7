"""What `clean` and `Cleaner` promise beyond nh3."""

import gc
import pickle
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import fumehood
from fumehood import Budget, Cleaner, RefusedError


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"tags": {"script"}}, "`script` appears in `clean_content_tags`"),
        ({"attributes": {"style": {"media"}}}, "`style` appears in `clean_content_tags`"),
        ({"attributes": {"*": {"class"}}, "allowed_classes": {"p": {"a"}}}, "`allowed_classes`"),
        (
            {"tags": {"style"}, "clean_content_tags": set(), "filter_style_properties": set()},
            "stylesheet",
        ),
    ],
)
def test_settings_on_which_nh3_panics_are_a_value_error(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        fumehood.clean("", **keywords)
    with pytest.raises(ValueError, match=cause):
        Cleaner(**keywords)


def test_escape_with_a_dropped_tag_is_a_value_error():
    with pytest.raises(ValueError, match="`script`"):
        fumehood.escape("", {"script"})


def test_a_style_on_which_nh3_panics_is_cleaned():
    cleaner = Cleaner(
        attributes={"p": {"style"}}, filter_style_properties={"top"}, strip_comments=False
    )
    assert cleaner.clean(f"<p style='top:{'f(' * 100}'><!---->") == '<p style=""><!----></p>'


@pytest.mark.parametrize(
    ("limit", "value", "body"),
    [
        ("input_bytes", 4, "<b>Hello"),
        ("output_bytes", 4, "<b>Hello"),
        ("cpu_seconds", 0, "<b>Hello</b>" * 10_000),
        ("tree_bytes", 100, "<table>x" * 100),
        ("work", 10, "<p>x" * 100),
        ("host_steps", 10, "<a href=https://éééééééé.example>"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_refusal_names_its_limit(limit, value, body):
    with pytest.raises(RefusedError, match=f"Budget.{limit}") as refusal:
        fumehood.clean(body, strip_comments=False, budget=Budget(**{limit: value}))
    assert pickle.loads(pickle.dumps(refusal.value)).limit == limit
    assert fumehood.clean(body, strip_comments=False, budget=Budget(**{limit: None}))


def test_there_is_no_limit_without_a_budget():
    body = "x" * (Budget().input_bytes + 1)
    assert fumehood.clean(body) is body
    with pytest.raises(RefusedError):
        fumehood.clean(body, budget=Budget())


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf")])
def test_an_impossible_time_is_a_value_error(seconds):
    with pytest.raises(ValueError, match="cpu_seconds"):
        Budget(cpu_seconds=seconds)


def test_a_budget_survives_its_repr_and_pickling():
    budget = Budget(input_bytes=None, cpu_seconds=0.25, tree_depth=7)
    assert eval(repr(budget)) == pickle.loads(pickle.dumps(budget)) == budget != Budget()
    assert len({budget, eval(repr(budget)), Budget()}) == 2


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickled_cleaner_keeps_every_setting(protocol):
    cleaner = Cleaner(
        tags={"a", "p"},
        clean_content_tags={"b"},
        attributes={"*": {"id", "style", "href"}},
        strip_comments=False,
        link_rel="me",
        generic_attribute_prefixes={"data-"},
        tag_attribute_values={"p": {"dir": {"rtl"}}},
        set_tag_attribute_values={"a": {"target": "_top"}},
        url_schemes={"x"},
        allowed_classes={"p": {"a"}},
        filter_style_properties={"top"},
        url_relative=("rewrite_with_root", "https://example.org/r/", "d/f"),
        id_prefix="u-",
        budget=Budget(input_bytes=200),
    )
    copy = pickle.loads(pickle.dumps(cleaner, protocol))
    body = "<p id=i style=top:0;left:0 data-a dir=rtl class='a b' href=x:y><a href=z><i><b>B<!---->"
    assert copy.clean(body + "</b><!---->") == (
        '<p id="u-i" style="top:0" data-a="" dir="rtl" class="a" href="x:y">'
        '<a href="https://example.org/r/d/z" target="_top" rel="me"><!----></a></p>'
    )
    with pytest.raises(RefusedError):
        copy.clean("x" * 201)


def test_pickling_never_loses_a_callback():
    copy = pickle.loads(pickle.dumps(Cleaner(url_relative=str.upper)))
    assert copy.clean("<img src=a>") == '<img src="A">'
    with pytest.raises((AttributeError, pickle.PicklingError)):
        pickle.dumps(Cleaner(attribute_filter=lambda *_: None))


def test_a_cleaner_in_a_cycle_is_collected():
    class Owner:
        def __init__(self):
            self.cleaner = Cleaner(attribute_filter=self.keep, url_relative=self.keep)

        def keep(self, *arguments):
            return arguments[-1]

    owner = weakref.ref(Owner())
    gc.collect()
    assert owner() is None


def test_threads_share_a_cleaner_whose_callback_cleans():
    cleaner = Cleaner(attribute_filter=lambda _tag, _name, value: fumehood.clean(value, set()))
    bodies = [f"<p title='<b>{number}'>x</p>" * 200 for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        cleaned = list(pool.map(cleaner.clean, bodies))
    assert cleaned == [f'<p title="{number}">x</p>' * 200 for number in range(16)]


@pytest.mark.parametrize(("repeats", "releases"), [(10, False), (20_000, True)])
def test_only_a_long_body_lets_another_thread_run(repeats, releases):
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    # The interpreter itself now never takes the GIL from this thread.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(200):
            fumehood.clean("<b>x</b>" * repeats)
            if ran:
                break
        assert bool(ran) == releases
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_clean_gives_a_plain_str_for_a_subclass():
    class Marked(str):
        pass

    assert type(fumehood.clean(Marked("x"))) is str


def test_without_a_budget_growth_is_bounded_and_the_text_stays() -> None:
    body = "<p>" + "".join(f"<b lang={i}>" for i in range(1500)) + "<p>x" * 4000
    html = fumehood.clean(body)
    assert len(html) < 20 * len(body)
    assert html.count("x") == 4000


def test_a_mathml_set_cannot_run_script() -> None:
    body = '<math><set href="javascript:alert(1)">x'
    html = fumehood.clean(body, tags={"math", "set"}, attributes={"set": {"href"}})
    assert html == "<math><set>x</set></math>"
