"""Bleach's API on a policy that cannot allow script: `import fumehood.bleach as bleach`."""

from __future__ import annotations

from collections.abc import Iterable

from fumehood._native import Budget
from fumehood.bleach import callbacks, css_sanitizer, linkifier, sanitizer
from fumehood.bleach._arguments import compiled_for
from fumehood.bleach._settings import Attributes
from fumehood.bleach.callbacks import Callback
from fumehood.bleach.css_sanitizer import CSSSanitizer
from fumehood.bleach.linkifier import DEFAULT_CALLBACKS, Linker, LinkifyFilter
from fumehood.bleach.sanitizer import (
    ALLOWED_ATTRIBUTES,
    ALLOWED_PROTOCOLS,
    ALLOWED_TAGS,
    DEFAULT_BUDGET,
    Cleaner,
)

#: The release of Bleach whose API this is. Packages compare it to choose their arguments.
__version__ = "6.4.0"

__all__ = [
    "ALLOWED_ATTRIBUTES",
    "ALLOWED_PROTOCOLS",
    "ALLOWED_TAGS",
    "DEFAULT_CALLBACKS",
    "CSSSanitizer",
    "Cleaner",
    "Linker",
    "LinkifyFilter",
    "callbacks",
    "clean",
    "css_sanitizer",
    "linkifier",
    "linkify",
    "sanitizer",
]


def clean(
    text: str,
    tags: Iterable[str] = ALLOWED_TAGS,
    attributes: Attributes = ALLOWED_ATTRIBUTES,
    protocols: Iterable[str] = ALLOWED_PROTOCOLS,
    strip: bool = False,
    strip_comments: bool = True,
    css_sanitizer: CSSSanitizer | None = None,
    *,
    frame_hosts: Iterable[str] = (),
    budget: Budget | None = DEFAULT_BUDGET,
) -> str:
    """Cleans `text`. `Cleaner` describes the arguments."""
    compiled = compiled_for(
        tags, attributes, protocols, strip, strip_comments, css_sanitizer, frame_hosts
    )
    if compiled.empties_styles:
        sanitizer.warn_of_empty_styles()
    return compiled.policy.clean(text, budget)


def linkify(
    text: str,
    callbacks: Iterable[Callback] | None = DEFAULT_CALLBACKS,
    skip_tags: Iterable[str] | None = None,
    parse_email: bool = False,
) -> str:
    """Makes links of the addresses in `text`. It sanitizes nothing: clean the text first."""
    return Linker(callbacks, skip_tags, parse_email).linkify(text)
