"""`Cleaner`, and its default lists."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable

from fumehood._native import Budget
from fumehood.bleach._arguments import Compiled, compiled_for, lasting
from fumehood.bleach._settings import Attributes, compile_policy
from fumehood.bleach.css_sanitizer import CSSSanitizer
from fumehood.bleach.linkifier import PROTOCOLS, LinkifyFilter

ALLOWED_TAGS = frozenset(
    ["a", "abbr", "acronym", "b", "blockquote", "code", "em", "i", "li", "ol", "strong", "ul"]
)
ALLOWED_ATTRIBUTES = {"a": ["href", "title"], "abbr": ["title"], "acronym": ["title"]}
ALLOWED_PROTOCOLS = frozenset(["http", "https", "mailto"])

#: Bleach takes a body of any length, so only the limits on cost are left.
DEFAULT_BUDGET = Budget(input_bytes=None, output_bytes=None)


class NoCssSanitizerWarning(UserWarning):
    """`style` is allowed and there is no `css_sanitizer`, so every style is emptied."""


class Cleaner:
    """Cleans many bodies with the same settings. Threads can share one."""

    def __init__(
        self,
        tags: Iterable[str] = ALLOWED_TAGS,
        attributes: Attributes = ALLOWED_ATTRIBUTES,
        protocols: Iterable[str] = ALLOWED_PROTOCOLS,
        strip: bool = False,
        strip_comments: bool = True,
        filters: Iterable[Callable[..., object]] | None = None,
        css_sanitizer: CSSSanitizer | None = None,
        *,
        frame_hosts: Iterable[str] = (),
        budget: Budget | None = DEFAULT_BUDGET,
    ) -> None:
        """Checks the settings.

        Args:
            tags: The elements that stay.
            attributes: A list for every tag, a function of a tag, a name and a value that says
                whether the attribute stays, or a dict with one of those for each tag or for `*`.
            protocols: The schemes that a URL may have. `data` keeps only inline images.
            strip: Whether any other tag goes. If not, it shows as it was typed.
            strip_comments: Whether comments go.
            filters: Each is `LinkifyFilter`, or a `functools.partial` of it.
            css_sanitizer: It says which properties stay where `style` is allowed.
            frame_hosts: If `tags` has `iframe`, the hosts whose players may use their cookies.
            budget: What one clean may cost, or `None` for no limit.

        Raises:
            ValueError: If a setting would allow script, or a filter needs html5lib.
        """
        self.tags = lasting(tags)
        self.attributes = lasting(attributes)
        self.protocols = lasting(protocols)
        self.strip = strip
        self.strip_comments = strip_comments
        self.css_sanitizer = css_sanitizer
        self.frame_hosts = lasting(frame_hosts)
        self.budget = budget
        if not isinstance(filters, Iterable | None):
            raise TypeError(f"filters must be a list, not {type(filters).__name__}")
        self.filters = list(filters or ())
        for make in self.filters:
            _link_filter(make)
        if self._compiled().empties_styles:
            warn_of_empty_styles()

    def clean(self, text: str) -> str:
        """Cleans `text`.

        Raises:
            RefusedError: If it passes a limit of the budget.
        """
        # As in Bleach, a program may have changed the settings since the last body.
        compiled = self._compiled()
        html, lists = compiled.policy.clean(text, self.budget), compiled.lists
        if not self.filters:
            return html
        for make in self.filters:
            html = _link_filter(make)._apply(html, None)
        # A callback can write anything, so the links are checked too.
        with_links = lists._replace(
            tags=lists.tags | {"a"}, protocols=lists.protocols | PROTOCOLS, has_new_links=True
        )
        return compile_policy(with_links).clean(html, self.budget)

    def _compiled(self) -> Compiled:
        return compiled_for(
            self.tags,
            self.attributes,
            self.protocols,
            self.strip,
            self.strip_comments,
            self.css_sanitizer,
            self.frame_hosts,
        )


def warn_of_empty_styles() -> None:
    """Warns the caller's caller."""
    message = "attributes has 'style', but with no css_sanitizer every style is emptied"
    warnings.warn(message, NoCssSanitizerWarning, stacklevel=3)


def _link_filter(make: Callable[..., object]) -> LinkifyFilter:
    made = make(source=None) if callable(make) else None
    if not isinstance(made, LinkifyFilter) or hasattr(made, "__iter__"):
        raise ValueError(
            f"filters: {make!r} needs html5lib's tokens, which fumehood does not have. Give "
            "fumehood.bleach.LinkifyFilter a callback to change links, or fumehood.Policy an "
            "attribute_hook or a url_hook to change other attributes"
        )
    return made
