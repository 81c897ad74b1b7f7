"""Finds the policy for a call's arguments, which programs pass anew with each body."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import NamedTuple, TypeVar, cast

from fumehood._native import BleachPolicy
from fumehood.bleach._settings import Attributes, Lists, compile_policy, names, rules
from fumehood.bleach.css_sanitizer import CSSSanitizer

T = TypeVar("T")

_RECENT_MAX = 8


class Compiled(NamedTuple):
    """What a call needs."""

    policy: BleachPolicy
    lists: Lists
    empties_styles: bool


# Comparing with a copy of the last few takes a tenth as long as making a key.
_recent: list[tuple[object, Compiled]] = []


def compiled_for(
    tags: Iterable[str],
    attributes: Attributes,
    protocols: Iterable[str],
    strip: bool,
    strip_comments: bool,
    css: CSSSanitizer | None,
    frame_hosts: Iterable[str],
) -> Compiled:
    """The arguments are those of `Cleaner`."""
    global _recent
    own: tuple[Iterable[str], ...] = ()
    if isinstance(css, CSSSanitizer):
        own = (css.allowed_css_properties, css.allowed_svg_properties)
    elif css is not None:
        raise TypeError("css_sanitizer must be a fumehood.bleach.CSSSanitizer")
    given = (tags, attributes, protocols, strip, strip_comments, css, frame_hosts, own)
    for known, compiled in _recent:
        if known == given:
            return compiled
    has_own_way = css is not None and type(css).sanitize_css is not CSSSanitizer.sanitize_css
    lists = Lists(
        names("tags", tags),
        rules(attributes),
        names("protocols", protocols),
        bool(strip),
        not strip_comments,
        frozenset().union(*own),
        css.sanitize_css if css and has_own_way else None,
        names("frame_hosts", frame_hosts),
    )
    has_style = any(not callable(rule) and "style" in rule for _, rule in lists.attributes)
    compiled = Compiled(compile_policy(lists), lists, has_style and css is None)
    _recent = [(_snapshot(given), compiled), *_recent][:_RECENT_MAX]
    return compiled


def _snapshot(value: object) -> object:
    """Equal to `value` until that changes."""
    if isinstance(value, tuple):
        return tuple(map(_snapshot, value))
    if isinstance(value, Mapping):
        return {key: _snapshot(own) for key, own in value.items()}
    if isinstance(value, list | set):
        return copy(value)
    # There is no telling whether any other collection has changed, so it equals nothing.
    is_fixed = isinstance(value, str | frozenset) or not isinstance(value, Iterable)
    return value if is_fixed else object()


def lasting(argument: T) -> T:
    """`argument`, in a form that can be read more than once."""
    return cast("T", list(argument)) if isinstance(argument, Iterator) else argument
