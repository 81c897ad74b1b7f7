"""What differs from one body to the next under one policy."""

from collections.abc import Mapping
from typing import Literal, TypedDict


class Context(TypedDict, total=False):
    """The keywords that every policy takes with a body. Each is optional.

    Attributes:
        base: The body's own `http` or `https` URL, for its relative URLs. Without one, the article
            and mail policies drop them.
        id_prefix: The start of every id, and of a mail's classes. Give each body on a page its
            own. By default it is `user-content-` in an article, and a hash in a mail.
        attachments: From a content id, with or without its angle brackets, to the URL that its
            `cid:` leads to: relative, `http`, `https`, or a raster image as `data:`.
        remote_content: Whether a mail's images and other remote content may load. If not, which is
            the default, the result's `blocked_resources()` counts them.
        dark_scheme: Whether a mail may use its rules for a dark colour scheme. By default not.
        mail_kind: What a mail is known to be, which decides what counts as a quote in it.
        values: Anything that the policy's hooks need to know.
    """

    base: str | None
    id_prefix: str | None
    attachments: Mapping[str, str] | None
    remote_content: bool
    dark_scheme: bool
    mail_kind: Literal["reply", "new", "forward"]
    values: Mapping[str, str] | None
