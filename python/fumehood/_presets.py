"""The article and mail policies, as functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fumehood import _native
from fumehood._context import Context
from fumehood._native import Budget
from fumehood._policy import DEFAULT_BUDGET, Policy
from fumehood._sanitized import SanitizedHtml, from_body

if TYPE_CHECKING:
    from typing_extensions import Unpack

ARTICLE = Policy("article")
MAIL = Policy("mail")


def clean_article(
    html: str, *, budget: Budget | None = DEFAULT_BUDGET, **context: Unpack[Context]
) -> SanitizedHtml:
    """Cleans a whole article, so that it reads as its author meant it to.

    Footnotes work, lazy images load, and video, audio and formulas stay. Embeds become links.
    Hidden text, one-pixel images and tracking parameters go.

    Args:
        html: The article's body.
        budget: What the clean may cost, or `None` for no limit.
        **context: The keywords of `Context`, such as `base` and `id_prefix`.

    Raises:
        RefusedError: If the body passes a limit of the budget.
    """
    return from_body(ARTICLE._compiled.clean(html, context, budget))


def clean_mail(
    html: str, *, budget: Budget | None = DEFAULT_BUDGET, **context: Unpack[Context]
) -> SanitizedHtml:
    """Cleans a mail, so that it looks as its sender designed it, in a box in your own page.

    Its styles stay, and cannot reach outside the box. Links open in a new tab, and quoted text gets
    the attribute `data-fumehood-quote`.

    Args:
        html: The mail's HTML part, or what `plain_text_to_html` makes of its text part.
        budget: What the clean may cost, or `None` for no limit.
        **context: The keywords of `Context`, such as `attachments` and `remote_content`.

    Raises:
        RefusedError: If the body passes a limit of the budget.
    """
    return from_body(MAIL._compiled.clean(html, context, budget))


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
