"""A whole mail message, from its bytes to what a page shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from fumehood._context import Context
from fumehood._native import CleanedMessage, File
from fumehood._policy import Policy
from fumehood._presets import MAIL
from fumehood._sanitized import SanitizedHtml, from_body

if TYPE_CHECKING:
    from typing_extensions import Unpack


def clean_message(
    source: bytes,
    *,
    policy: Policy = MAIL,
    attachment_urls: str | None = None,
    charset: str | None = None,
    **context: Unpack[Context],
) -> Message:
    """Reads a message, and cleans each part that is to be shown.

    Args:
        source: The bytes of an `.eml` file, or of one message from a server or a mailbox.
        policy: The mail policy by default. The parts share its budget, and one that is refused
            becomes an attachment.
        attachment_urls: A picture loads from this and its number, where you answer with
            `message_attachment`. Without it, pictures are embedded as `data:` URLs.
        charset: For the parts that name none. Without it, or if it is unknown, theirs is guessed.
        **context: The `Context` of every part. Of several, each adds its number to the id prefix.

    Raises:
        MessageError: If `source` is no message, or passes a limit on reading one.
    """
    if not isinstance(policy, Policy):
        raise TypeError(f"policy must be a Policy, not {type(policy).__name__}")
    cleaned = CleanedMessage(
        source, policy._compiled, policy._budget, context, attachment_urls, charset
    )
    addresses: dict[str, Any] = {
        name: [Address(*parts) for parts in each] for name, each in cleaned.addresses().items()
    }
    return Message(
        Headers(date=_date(cleaned.date()), **addresses, **cleaned.headers()),
        [from_body(part) for part in cleaned.parts()],
        [Attachment(_file=file, **file.fields()) for file in cleaned.attachments()],
        cleaned,
    )


def message_attachment(source: bytes, number: int) -> Attachment | None:
    """The attachment or inline picture with this number, if there is one. Nothing is cleaned.

    Raises:
        MessageError: If `source` is no message, or passes a limit on reading one.
    """
    file = File.find(source, number)
    return None if file is None else Attachment(_file=file, **file.fields())


def _date(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text.replace("Z", "+00:00"))
    except ValueError:
        # A sender can write 31 February.
        return None


@dataclass(frozen=True, slots=True)
class Message:
    """What a page shows of a message. All but `parts` is plain text, which a page has to escape.

    Attributes:
        headers: The subject, addresses and date.
        parts: What to print, in order, each as it is or `folded`.
        attachments: What to list for download: the sender's files, and each part that could not
            be shown.
    """

    headers: Headers
    parts: list[SanitizedHtml]
    attachments: list[Attachment]
    _cleaned: CleanedMessage = field(repr=False, compare=False)

    def snippet(self) -> str:
        """The line for an inbox, from the first part that has words."""
        return self._cleaned.snippet()

    def text(self) -> str:
        """The text of all parts."""
        return self._cleaned.text()

    def new_text(self) -> str:
        """The same without quotes and signatures."""
        return self._cleaned.new_text()

    def has_quote(self) -> bool:
        """Whether there is anything to fold."""
        return any(part.has_quote() for part in self.parts)

    def blocked_resources(self) -> int:
        """How many URLs were left out because they would have loaded remote content."""
        return sum(part.blocked_resources() for part in self.parts)


@dataclass(frozen=True, slots=True)
class Headers:
    """What the sender says of a message. Nothing checks it.

    Attributes:
        subject: Empty if there is none.
        date: In the sender's time zone, or UTC if it names none. `None` if there is no such day.
        message_id: Without its angle brackets.
        references: The ids of the messages that this one answers, the first of its thread first.
    """

    subject: str
    from_: list[Address]
    reply_to: list[Address]
    to: list[Address]
    cc: list[Address]
    bcc: list[Address]
    date: datetime | None
    message_id: str | None
    references: list[str]


@dataclass(frozen=True, slots=True)
class Address:
    """A sender or a recipient. It prints as `Name <address>`, or as whichever of the two it has."""

    name: str | None
    address: str | None
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, slots=True)
class Attachment:
    """A part of a message, for the reader to download.

    Attributes:
        number: Its place among the parts of its message, whatever the policy and the context.
        name: The sender's name for it, without folders, or else one such as `part-2.html`.
        content_type: What the sender says it is. Never serve it as this.
        size_bytes: The length of what `read` gives.
        is_shown: Whether the message's parts show it too.
        refusal: Why it is not shown, if its sender meant it to be.
        http_headers: The headers to serve it with. A browser then shows a raster picture, and
            saves anything else.
    """

    number: int
    name: str
    content_type: str
    size_bytes: int
    is_shown: bool
    refusal: str | None
    http_headers: dict[str, str]
    _file: File = field(repr=False, compare=False)

    def read(self) -> bytes:
        """The file, which is not sanitized. It is decoded at each call."""
        return self._file.read()
