"""Callbacks for `linkify`.

A callback gets a link and whether `linkify` made it, and returns the link, or `None` for no link.
The link is a dict with each attribute under `(None, name)`, and its text under `"_text"`.
"""

from __future__ import annotations

from collections.abc import Callable

Link = dict[tuple[str | None, str] | str, str]
Callback = Callable[[Link, bool], Link | None]


def nofollow(attrs: Link, new: bool = False) -> Link:
    """Adds `nofollow` to the `rel` of a link to a page."""
    if _leads_to_page(attrs):
        words = attrs.get((None, "rel"), "").split()
        is_there = "nofollow" in map(str.lower, words)
        attrs[None, "rel"] = " ".join(words if is_there else [*words, "nofollow"])
    return attrs


def target_blank(attrs: Link, new: bool = False) -> Link:
    """Has a link to a page open in a new tab."""
    if _leads_to_page(attrs):
        attrs[None, "target"] = "_blank"
    return attrs


def _leads_to_page(link: Link) -> bool:
    href = link.get((None, "href"))
    return href is not None and not href.startswith("mailto:")
