"""Lists of bodies, on several threads."""

import threading

import pytest

import fumehood
from fumehood import Budget, Cleaner, Policy, RefusedError, SanitizedHtml, clean_many

BODIES = [f"<b onclick=x>é{number}" for number in range(1000)]


@pytest.mark.parametrize("threads", [None, 1, 3])
@pytest.mark.parametrize("count", [0, 1, 97, 1000])
def test_the_results_are_those_of_clean_in_order(threads, count):
    bodies, cleaner, policy = BODIES[:count], Cleaner(tags=set()), Policy("article")
    assert clean_many(iter(bodies), threads=threads) == list(map(fumehood.clean, bodies))
    assert clean_many(bodies, cleaner, threads=threads) == list(map(cleaner.clean, bodies))
    cleaned = policy.clean_many(bodies, threads=threads)
    assert cleaned == list(map(policy.clean, bodies))
    assert all(type(html) is SanitizedHtml for html in cleaned)


@pytest.mark.parametrize(
    "clean",
    [
        Policy(budget=Budget(input_bytes=9)).clean_many,
        lambda bodies: clean_many(bodies, Cleaner(budget=Budget(input_bytes=9))),
    ],
    ids=["policy", "cleaner"],
)
def test_a_refused_or_broken_row_costs_no_other(clean):
    *first, refusal, last = clean(["<b>\ud800"] * 99 + ["x" * 10, "<i>"])
    assert (first, last) == (["<b>\ufffd</b>"] * 99, "<i></i>")
    assert (type(refusal), refusal.limit) == (RefusedError, "input_bytes")


def test_every_width_of_character_comes_back():
    bodies = ["", "a", "é", "\u2019", "a\U0001f600", "\ufffea", "<x>\ufeffa"]
    assert clean_many(bodies) == list(map(fumehood.clean, bodies))


def test_each_body_has_its_context():
    contexts = ({"base": f"https://e.org/{number}/"} for number in range(99))
    cleaned = Policy().clean_many(["<img src=a>"] * 99, contexts)
    assert cleaned == [f'<img src="https://e.org/{number}/a">' for number in range(99)]


def test_two_bodies_are_cleaned_at_once():
    both = threading.Barrier(2, timeout=30)
    policy = Policy(url_hook=lambda _: both.wait() >= 0)
    assert policy.clean_many(["<img src=a>"] * 2, threads=2) == ['<img src="a">'] * 2


def test_what_a_hook_raises_reaches_the_caller():
    policy = Policy(url_hook=lambda found: {"a": True}[found.url])
    with pytest.raises(KeyError, match="b"):
        policy.clean_many(["<img src=a>"] * 99 + ["<img src=b>"])
