"""The policies that cannot be unsafe."""

from collections.abc import Mapping

from fumehood import _native
from fumehood._native import Budget
from fumehood._sanitized import SanitizedHtml, from_body

_DEFAULT_BUDGET = Budget()


def clean_article(
    html: str,
    *,
    base: str | None = None,
    id_prefix: str | None = None,
    budget: Budget | None = _DEFAULT_BUDGET,
) -> SanitizedHtml:
    """Cleans a whole article, so that it reads as its author meant it to.

    Footnotes work, lazy images load, and video, audio and formulas stay. Embeds become links.
    Hidden text, one-pixel images and tracking parameters go.

    Args:
        html: The article's body.
        base: The article's own `http` or `https` URL, for its relative URLs. Without one they go.
        id_prefix: The start of every id; `user-content-` by default. Give each body on a page
            its own.
        budget: What the clean may cost, or `None` for no limit.

    Raises:
        RefusedError: If the body passes a limit of the budget.
        ValueError: If `base` or `id_prefix` cannot be used.
    """
    return from_body(_native.clean_article(html, base, id_prefix, budget))


def clean_mail(
    html: str,
    *,
    base: str | None = None,
    id_prefix: str | None = None,
    attachments: Mapping[str, str] | None = None,
    remote_content: bool = False,
    budget: Budget | None = _DEFAULT_BUDGET,
) -> SanitizedHtml:
    """Cleans a mail, so that it looks as its sender designed it, in a box in your own page.

    Its styles stay, and cannot reach outside the box. Links open in a new tab, and quoted text gets
    the attribute `data-fumehood-quote`.

    Args:
        html: The mail's HTML part, or what `plain_text_to_html` makes of its text part.
        base: An `http` or `https` URL for its relative URLs. Without one they go.
        id_prefix: The start of every class and id; a hash of the mail by default.
        attachments: From a content id, with or without its angle brackets, to the URL that its
            `cid:` leads to: relative, `http`, `https`, or a raster image as `data:`. Any other
            `cid:` goes.
        remote_content: Whether images and other remote content may load. If not, the result's
            `blocked_resources()` counts them.
        budget: What the clean may cost, or `None` for no limit.

    Raises:
        RefusedError: If the body passes a limit of the budget.
        ValueError: If `base`, `id_prefix` or an attachment's URL cannot be used.
    """
    pairs = [] if attachments is None else list(dict(attachments).items())
    return from_body(_native.clean_mail(html, base, id_prefix, pairs, remote_content, budget))


def plain_text_to_html(text: str, *, flowed: bool = False, delete_space: bool = False) -> str:
    """Makes input for `clean_mail` of a `text/plain` part.

    It escapes the text, keeps its lines, links web and mail addresses, and makes quotes of lines
    that start with `>`.

    Args:
        text: The part, decoded.
        flowed: Whether its `Content-Type` has `format=flowed`.
        delete_space: Whether it also has `delsp=yes`.
    """
    return _native.plain_text_to_html(text, flowed, delete_space)
