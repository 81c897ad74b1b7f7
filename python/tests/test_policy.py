"""`Policy`: its settings, files, hooks and pickles."""

import gc
import hashlib
import hmac
import multiprocessing
import pickle
import re
import types
import weakref
from concurrent.futures import ProcessPoolExecutor

import pytest

from fumehood import Budget, Policy, RefusedError, SanitizedHtml, clean_article, clean_mail
from fumehood._settings import Hooks, Settings


def without_ads(found):
    return found.host != "ads.example"


def test_the_presets():
    body = "<p hidden>Draft<p style=color:red><b>Final"
    assert Policy().clean(body) == "<p>Draft</p><p><b>Final</b></p>"
    assert Policy("empty").clean(body) == "DraftFinal"
    assert Policy("article").clean(body) == clean_article(body) == "<p><b>Final</b></p>"
    assert Policy("mail").clean(body) == clean_mail(body)
    assert type(Policy().clean(body)) is SanitizedHtml


@pytest.mark.parametrize("names", [list, tuple, set, frozenset, lambda names: iter(names)])
def test_names_come_in_any_collection(names):
    policy = Policy(
        set_tags=names(["a", "p"]),
        allow_classes=types.MappingProxyType({"p": names(["note"])}),
        link_rel=None,
    )
    assert (
        policy.clean("<p class='note x'><a href=/><b>x") == '<p class="note"><a href="/">x</a></p>'
    )


def test_the_types_list_every_key_of_a_policy_file():
    with pytest.raises(ValueError, match="unknown key `tags`") as error:
        Policy(tags=["b"])
    keys = set(str(error.value).partition("expected one of ")[2].split(", "))
    assert keys == {"preset", *Settings.__annotations__} - set(Hooks.__annotations__)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (
            {"allow_tags": ["script"]},
            "`allow_tags`: the tag `script` cannot be allowed",
        ),
        ({"allow_attributes": {"a": ["onclick"]}}, "`allow_attributes`: the attribute `onclick`"),
        ({"allow_url_schemes": ["javascript"]}, "`allow_url_schemes`: the URL scheme"),
    ],
)
def test_an_unsafe_setting_is_refused_with_no_line(keywords, message):
    with pytest.raises(ValueError, match=f"^{message}") as error:
        Policy(**keywords)
    assert "line" not in str(error.value)


def test_files(tmp_path):
    toml, json = 'set_tags = ["b"]', '{"set_tags": ["b"]}'
    (tmp_path / "a.toml").write_text(toml, "utf-8-sig")
    (tmp_path / "a.JSON").write_text(json)
    policies = [Policy.from_toml(toml), Policy.from_json(json)]
    policies += [Policy.from_file(tmp_path / "a.toml"), Policy.from_file(f"{tmp_path}/a.JSON")]
    assert {policy.clean("<i><b>x") for policy in policies} == {"<b>x</b>"}


def test_a_mistake_in_a_file_has_its_path_and_line(tmp_path):
    path = tmp_path / "wiki.toml"
    path.write_text('\nallow_tags = ["script"]')
    with pytest.raises(ValueError, match=re.escape(f"{path}: line 2: `allow_tags`")):
        Policy.from_file(path)


def test_the_proxy_signs_what_loads_and_its_key_is_not_shown():
    policy = Policy("article", proxy={"url": "/camo/", "key": "secret"})
    url = b"https://example.org/a.png"
    signature = hmac.new(b"secret", url, hashlib.sha1).hexdigest()
    html = policy.clean("<img src=a.png>", base="https://example.org/")
    assert html == f'<img src="/camo/{signature}/{url.hex()}">'
    assert "secret" not in repr(policy)


def test_the_url_hook_sees_keeps_drops_and_replaces():
    seen, answers = {}, {"a.example": True, "b.example": False, "c.example": "/archive"}

    def hook(found):
        seen[found.url] = (found.scheme, found.role, found.is_scheme_relative, found.values)
        return answers[found.host]

    html = Policy(url_hook=hook, link_rel=None).clean(
        "<img src=1><img src=//b.example/2><a href=http://c.example>",
        base="https://a.example/",
        values={"user": "7"},
    )
    assert html == '<img src="https://a.example/1"><img><a href="/archive"></a>'
    assert seen == {
        "https://a.example/1": ("https", "image", False, {"user": "7"}),
        "https://b.example/2": ("https", "image", True, {"user": "7"}),
        "http://c.example/": ("http", "link", False, {"user": "7"}),
    }


def test_the_attribute_hook_sees_keeps_drops_and_replaces():
    def hook(found):
        return {"src": True, "alt": f"{found.tag} {found.value} {found.values}"}.get(
            found.name, False
        )

    html = Policy(attribute_hook=hook).clean("<img src=a alt=Owl title=t>")
    assert html == '<img src="a" alt="img Owl {}">'


def test_the_link_hook_sees_keeps_drops_and_replaces():
    def hook(found):
        changed = ("/c", f"<{found.url} {found.values['v']}")
        return {"a.org": True, "b.org": False, "c.org": changed}.get(
            found.text, ("javascript:", "")
        )

    policy = Policy(enable=["LinkBareDomains"], link_hook=hook, link_rel=None)
    assert policy.clean("a.org b.org c.org d.org", values={"v": "1"}) == (
        '<a href="https://a.org">a.org</a> b.org <a href="/c">&lt;https://c.org 1</a> d.org'
    )


def test_the_options_for_forums():
    assert Policy(enable=["EscapeTags"]).clean("Vec<String>") == "Vec&lt;String&gt;"
    assert "<circle" in Policy("broad").clean("<svg width=99 height=99><circle r=9 /></svg>")
    assert "sandbox=" in Policy(allow_any_frame=True).clean("<iframe src=https://e.org/>")


@pytest.mark.parametrize("hook", ["url_hook", "attribute_hook"])
def test_a_hook_cannot_bring_script(hook):
    assert Policy(**{hook: lambda _: "javascript:x"}).clean("<img src=a>") == "<img>"


@pytest.mark.parametrize("hook", ["url_hook", "attribute_hook"])
@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
@pytest.mark.parametrize("images", [2, 2000])
def test_what_a_hook_raises_ends_the_clean_and_no_other(hook, error, images):
    calls = []

    def fail(found):
        calls.append(found)
        raise error

    policy = Policy(**{hook: fail})
    with pytest.raises(error):
        policy.clean("".join(f"<img src={number}>" for number in range(images)))
    assert len(calls) == 1
    assert policy.clean("<b>") == "<b></b>"


def test_a_hook_that_forgets_to_answer_is_an_error():
    with pytest.raises(TypeError, match="url_hook must return True, False or a str, not NoneType"):
        Policy(url_hook=lambda _: None).clean("<img src=a>")


def test_a_hook_may_clean():
    policy = Policy(attribute_hook=lambda found: Policy("empty").clean(found.value))
    assert policy.clean("<p title='<b>x'>") == '<p title="x"></p>'


def test_the_budget_is_the_default_unless_it_is_given():
    body = "x" * (Budget().input_bytes + 1)
    with pytest.raises(RefusedError):
        Policy().clean(body)
    with pytest.raises(RefusedError):
        Policy.from_toml("", budget=Budget(input_bytes=1)).clean("xx")
    assert Policy(budget=None).clean(body) == body


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_pickle_keeps_settings_hooks_and_budget(protocol):
    policy = Policy(remove_tags={"b"}, url_hook=without_ads, budget=Budget(input_bytes=50))
    copy = pickle.loads(pickle.dumps(policy, protocol))
    assert copy.clean("<b><img src=//ads.example><img src=a>") == '<img><img src="a">'
    with pytest.raises(RefusedError):
        copy.clean("x" * 51)


def test_a_policy_from_a_file_works_in_a_process_that_lacks_the_file(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('remove_tags = ["b"]')
    policy = Policy.from_file(path, url_hook=without_ads)
    path.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(policy.clean, "<b><img src=//ads.example>").result() == "<img>"


def test_a_policy_in_a_cycle_is_collected():
    class Owner:
        def __init__(self):
            self.policy = Policy(url_hook=self.keep, attribute_hook=self.keep)

        def keep(self, _found):
            return True

    owner = weakref.ref(Owner())
    gc.collect()
    assert owner() is None
