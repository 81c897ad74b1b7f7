"""What a job gives."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Output = TypeVar("Output", covariant=True)


@dataclass(frozen=True, slots=True)
class MissingValue:
    """A place that printed a value which the context lacks. The rest is as in `WorkerError`.

    Attributes:
        expression: What was missing, such as `user.nmae`. It is a stranger's text.
    """

    entry: str
    context_index: int | None
    include: str | None
    line: int | None
    expression: str | None


@dataclass(frozen=True)
class Rendered(Generic[Output]):
    """A job's output, with what was noticed on the way.

    Attributes:
        output: The text, in the shape of the job. It is a stranger's.
        warnings: The first 1,024, under a `missing` that allows them.
        omitted_warnings: How many more there were.
        peak_heap_bytes: The most that the child held at once.
    """

    output: Output
    warnings: list[MissingValue]
    omitted_warnings: int
    peak_heap_bytes: int


@dataclass(frozen=True, slots=True)
class RenderedMail:
    """The output of a `Mail`. The subject is one line."""

    subject: str
    body: str
    text: str | None


@dataclass(frozen=True, slots=True)
class RenderedCall:
    """The output of a `RemoteCall`. Its author chose the URL, so check where that points."""

    url: str
    headers: dict[str, str]
    body: str | None
