"""The string that a page may print unescaped, and what can be read from it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, final

if TYPE_CHECKING:
    from fumehood._native import Body


@final
class SanitizedHtml(str):
    """Markup that a policy has cleaned. Jinja and Django print it unescaped.

    It belongs where the content of a `div` belongs: not in an attribute, a script or a comment.
    Only cleaning makes one. Joining, formatting, slicing or pickling it gives a plain `str`.
    """

    __slots__ = ("_body",)
    _body: Body

    def __new__(cls, *_args: object, **_keywords: object) -> SanitizedHtml:
        raise TypeError("only cleaning makes a SanitizedHtml: call clean_article or clean_mail")

    def __html__(self) -> str:
        return self

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # What comes back from storage has not been cleaned by this process.
        return str, (str(self),)

    def __copy__(self) -> SanitizedHtml:
        return self

    def __deepcopy__(self, _memo: object) -> SanitizedHtml:
        return self

    # Where the text does not change, `str`'s own forms of these give back the object itself.

    def __format__(self, format_spec: str, /) -> str:
        return format(str(self), format_spec)

    def __mod__(self, values: object, /) -> str:
        return str(self) % values

    def format(self, /, *args: object, **keywords: object) -> str:
        """`str.format`, which gives a plain `str`."""
        return str(self).format(*args, **keywords)

    def format_map(self, mapping: Any, /) -> str:
        """`str.format_map`, which gives a plain `str`."""
        return str(self).format_map(mapping)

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
