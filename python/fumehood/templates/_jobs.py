"""What to render. A job is only a description: nothing compiles in this process."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Generic, Literal, cast

from fumehood._native import check_job
from fumehood.templates._rendered import Output, RenderedCall, RenderedMail


class Job(Generic[Output]):
    """What one operation renders, in one process. If a part of it fails, there is no output."""

    _job_kind: ClassVar[str]

    def __post_init__(self) -> None:
        check_job(self)

    def _shape(self, output: Any) -> Output:
        return cast(Output, output)


@dataclass(frozen=True)
class Template(Job[str]):
    """One template. Rendered alone, it gives a `str`.

    Attributes:
        source: In the language of Jinja2.
        includes: Sources by name, for `include`, `import` and `extends`. It can load nothing else.
        escape: How a value is printed. By default as it is, but the body of a `Mail` or a
            `RemoteCall` and the template of an `Export` must say.
        missing: What a value that the context lacks does. By default, `"error"`.
        null_as: What `None` prints as. By default, `None`.
        max_output_bytes: Lowers the limit of 1 MiB.
        fuel: The work that it may do.
        recursion_limit: How deeply it may nest, up to 500. By default, 256.
    """

    _job_kind = "template"

    source: str
    _: KW_ONLY
    includes: Mapping[str, str] = field(default_factory=dict)
    escape: Literal["none", "html", "json", "url", "csv"] | None = None
    missing: Literal["strict", "error", "lenient", "empty", "null"] | None = None
    null_as: str | None = None
    max_output_bytes: int | None = None
    fuel: int | None = None
    recursion_limit: int | None = None


@dataclass(frozen=True)
class Batch(Job[list[str]]):
    """Up to 130 templates that share a context. It gives a `str` for each."""

    _job_kind = "batch"

    templates: Sequence[Template]
    max_output_bytes: int | None = None


@dataclass(frozen=True)
class Mail(Job[RenderedMail]):
    """A subject, a body, and perhaps a plain-text part."""

    _job_kind = "mail"

    subject: Template
    body: Template
    text: Template | None = None

    def _shape(self, output: Any) -> RenderedMail:
        return RenderedMail(*output)


@dataclass(frozen=True)
class RemoteCall(Job[RenderedCall]):
    """The URL, headers and body of a webhook. Values in the URL are percent-encoded."""

    _job_kind = "remote_call"

    url: Template
    headers: Mapping[str, Template] = field(default_factory=dict)
    body: Template | None = None

    def _shape(self, output: Any) -> RenderedCall:
        url, headers, body = output
        return RenderedCall(url, dict(headers), body)


@dataclass(frozen=True)
class Export(Job[str]):
    """One template that may write up to 32 MiB."""

    _job_kind = "export"

    template: Template
    max_output_bytes: int
