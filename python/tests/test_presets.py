"""The article and mail functions, and the string that they give."""

import copy
import pickle
import types

import pytest

from fumehood import (
    Budget,
    LeadImage,
    RefusedError,
    SanitizedHtml,
    clean_article,
    clean_mail,
    plain_text_to_html,
)


def test_an_article_uses_its_base_and_id_prefix():
    html = clean_article(
        "<img id=map src=map.png onerror=x>", base="https://example.org/blog/", id_prefix="e7-"
    )
    assert html == '<img id="e7-map" src="https://example.org/blog/map.png">'


@pytest.mark.parametrize("clean", [clean_article, clean_mail])
@pytest.mark.parametrize(("keyword", "cause"), [("base", "base"), ("id_prefix", "id prefix")])
def test_a_bad_context_is_a_value_error(clean, keyword, cause):
    with pytest.raises(ValueError, match=cause):
        clean("", **{keyword: "not valid"})


@pytest.mark.parametrize("clean", [clean_article, clean_mail])
def test_a_policy_has_a_budget_unless_it_is_lifted(clean):
    body = "x" * (Budget().input_bytes + 1)
    with pytest.raises(RefusedError):
        clean(body)
    assert body in clean(body, budget=None)


def test_a_mail_blocks_remote_content_until_it_is_allowed():
    body = "<img src=https://a.example/1><p style='background:url(https://a.example/2)'>"
    blocked, allowed = clean_mail(body), clean_mail(body, remote_content=True)
    assert (blocked.count("a.example"), blocked.blocked_resources()) == (0, 2)
    # An image in a style is written a second time, with a referrer policy.
    assert (allowed.count("a.example"), allowed.blocked_resources()) == (3, 0)
    # A form's "false" is true to Python.
    with pytest.raises(TypeError):
        clean_mail(body, remote_content="false")


def test_a_mail_uses_its_attachments_base_and_id_prefix():
    mail = clean_mail(
        "<img src=cid:a@b><img src=cid:other><a class=button href=more>",
        base="https://example.org/",
        id_prefix="m7-",
        attachments=types.MappingProxyType({"<a@b>": "/parts/2"}),
    )
    assert type(mail) is SanitizedHtml
    assert 'src="/parts/2"' in mail
    assert "cid:" not in mail
    assert 'class="m7-button"' in mail
    assert 'href="https://example.org/more"' in mail
    with pytest.raises(ValueError, match="attachment"):
        clean_mail("", attachments={"a": "javascript:x"})


@pytest.mark.parametrize(
    ("keywords", "joined"),
    [
        ({}, "a <br>b"),
        ({"delete_space": True}, "a <br>b"),
        ({"flowed": True}, "a b"),
        ({"flowed": True, "delete_space": True}, "ab"),
    ],
)
def test_plain_text_follows_its_format(keywords, joined):
    assert f">{joined}" in plain_text_to_html("a \r\nb", **keywords)


def test_a_snippet_is_plain_text_without_quotes():
    snippet = clean_mail(plain_text_to_html("> Is it?\nYes, 1 < 2.")).snippet()
    assert (type(snippet), snippet) == (str, "Yes, 1 < 2.")


@pytest.mark.parametrize("function", [clean_article, clean_mail, plain_text_to_html])
def test_a_lone_surrogate_is_replaced(function):
    assert "a\ufffdb\U0001f600\ufffd" in function("a\ud800b\ud83d\ude00\udc80")


def test_text_excerpt_and_lead_image():
    html = clean_article("<img src=https://e.org/a.jpg alt=Loaf><p>1 &lt; <b>2 and more</b>")
    excerpt = html.excerpt(6)
    assert html.to_text() == "1 < 2 and more"
    assert (excerpt.text, excerpt.is_cut) == ("1 < 2", True)
    assert excerpt.html == '<img src="https://e.org/a.jpg" alt="Loaf"><p>1 &lt; <b>2</b></p>'
    assert type(excerpt.html) is SanitizedHtml
    assert html.lead_image() == LeadImage("https://e.org/a.jpg", "Loaf", None, None)
    assert clean_article("x").lead_image() is None


@pytest.mark.parametrize("body", ["<b>{}", "<b>no fields"])
def test_whatever_is_made_from_it_is_a_plain_str(body):
    html = clean_article(body)
    made = [
        *[html + "", "" + html, "".join([html]), html.join("ab"), html * 1, html[:]],
        *[f"{html}", html.format("<"), html.replace("z", "<")],
        *[f"{html:s}", clean_article("x").format_map({})],
        *[html.strip(), html % (), pickle.loads(pickle.dumps(html))],
    ]
    assert {type(text) for text in made} == {str}
    assert copy.copy(html) is copy.deepcopy(html) is html


def test_only_cleaning_makes_one():
    with pytest.raises(TypeError, match="only cleaning"):
        SanitizedHtml("<script>")


def test_the_result_tells_when_a_limit_has_acted() -> None:
    usual, huge = clean_mail("<p style=height:9px>"), clean_mail("<p style=height:1e9px>")
    assert (usual.is_simplified(), huge.is_simplified()) == (False, True)


def test_a_limit_that_no_budget_lifts_has_a_name():
    with pytest.raises(RefusedError, match=r"writing direction in one paragraph$") as refusal:
        clean_article("a\u05d0" * 500_000, budget=None)
    assert refusal.value.limit == "direction_changes"
