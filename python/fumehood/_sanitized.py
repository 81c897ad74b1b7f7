"""The string that a page may print unescaped, and what can be read from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, final

from fumehood._django import SafeForDjango

if TYPE_CHECKING:
    from typing_extensions import Self

    from fumehood._native import Body


class PrintableHtml(SafeForDjango):
    """Markup that Jinja and Django print unescaped.

    It belongs where the content of a `div` belongs: not in an attribute, a script or a comment.
    Only cleaning makes one. Formatting, slicing or pickling it, or joining it to other text, gives
    a plain `str`. Where Django is installed, it is one of Django's safe strings.
    """

    __slots__ = ()

    def __new__(cls, *_args: object, **_keywords: object) -> Self:
        raise TypeError(f"only cleaning makes a {cls.__name__}: call Policy.clean")

    def __html__(self) -> str:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # What comes back from storage has not been cleaned by this process.
        return str, (self[:],)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    # Where the text does not change, `str`'s own forms of these give back the object itself.

    def __format__(self, format_spec: str, /) -> str:
        return format(self[:], format_spec)

    def __mod__(self, values: object, /) -> str:
        return self[:] % values

    def format(self, /, *args: object, **keywords: object) -> str:
        """`str.format`, which gives a plain `str`."""
        return self[:].format(*args, **keywords)

    def format_map(self, mapping: Any, /) -> str:
        """`str.format_map`, which gives a plain `str`."""
        return self[:].format_map(mapping)


@final
class SanitizedHtml(PrintableHtml):
    """A body that a policy has cleaned. Jinja and Django print it unescaped."""

    __slots__ = ("_body",)
    _body: Body

    def to_text(self) -> str:
        """The words without the markup. It is a plain `str` that may hold `<`, so escape it."""
        return self._body.to_text()

    def excerpt(self, max_chars: int) -> Excerpt:
        """The start of the body, with at most `max_chars` characters of text, cut at a word."""
        body, text, is_cut = self._body.excerpt(max_chars)
        return Excerpt(from_body(body), text, is_cut)

    def lead_image(self) -> LeadImage | None:
        """The first image that is not an emoji, an icon, an avatar or a counter."""
        parts = self._body.lead_image()
        return None if parts is None else LeadImage(*parts)

    def snippet(self) -> str:
        """The line for an inbox: up to 200 characters of a mail's preheader and unquoted words.

        It is a plain `str` that may hold `<`, so escape it.
        """
        return self._body.snippet()

    def new_text(self) -> str:
        """What a mail's sender wrote now: `to_text` without quotes and signature."""
        return self._body.new_text()

    def has_quote(self) -> bool:
        """Whether anything in a mail is marked as a quote."""
        return self._body.has_quote()

    def folded(self, label: str) -> PrintableHtml:
        """A mail with its quotes hidden, and a control with the text `label` that shows them."""
        return str.__new__(PrintableHtml, self._body.folded(label))

    def blocked_resources(self) -> int:
        """How many URLs `clean_mail` left out because they would have loaded remote content."""
        return self._body.blocked_resources()

    def is_simplified(self) -> bool:
        """Whether a style, an attribute or a tag was left out for what it would cost a browser."""
        return self._body.is_simplified()


def from_body(body: Body) -> SanitizedHtml:
    html = str.__new__(SanitizedHtml, body.html())
    html._body = body
    return html


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The start of a body, for a list.

    Attributes:
        html: The markup up to the cut, with every element closed.
        text: Its plain text.
        is_cut: Whether text was left off. No ellipsis is added.
    """

    html: SanitizedHtml
    text: str
    is_cut: bool


@dataclass(frozen=True, slots=True)
class LeadImage:
    """The picture that stands for a body. Its strings are plain text.

    Attributes:
        url: Where it loads from.
        alt: Its description, which may be empty.
        width: In pixels, if the markup states it.
        height: The same.
    """

    url: str
    alt: str
    width: int | None
    height: int | None
