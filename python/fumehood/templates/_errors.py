"""Why an operation failed. There is a class for each party that can put it right."""

import re
from typing import Any

# The worker's advice names Rust's API.
_IN_PYTHONS_WORDS = [
    (r": put `fumehood_worker::main!.*", ": install fumehood again, or check `executable`"),
    (r"confinement\(Confinement::Process\)", 'confinement="process"'),
    (r"(Template|WorkerBuilder)::", ""),
]


class WorkerError(Exception):
    """An operation failed. Its message quotes nothing that a user wrote, so it is fit for a log.

    Attributes:
        kind: What went wrong, such as `"Syntax"`, `"MissingValue"` or `"Overloaded"`.
        entry: The job's field at fault, such as `"subject"`, `"headers[0]"` or `"templates[2]"`.
            For a template alone it is `"template"`.
        context_index: Which of the contexts of `render_each` it concerns.
        include: The name of the include at fault. It is a stranger's text.
        line: The line at fault, from 1.
        detail: The engine's explanation, which may quote the template and the context. Show it,
            escaped, to the template's author, and keep it out of logs.
    """

    kind: str
    entry: str | None
    context_index: int | None
    include: str | None
    line: int | None
    detail: str | None


class TemplateError(WorkerError):
    """A template is wrong, or passed a limit. Tell its author."""


class InvalidCallError(WorkerError, ValueError):
    """A job, a context or a setting cannot be used as it stands."""


class UnavailableError(WorkerError):
    """The worker is too busy, or has been shut down. Trying later may succeed."""


class DeploymentError(WorkerError):
    """The child cannot be started or confined on this machine, or was killed from outside."""


def from_fields(message: str, fields: dict[str, Any]) -> WorkerError:
    for pattern, words in _IN_PYTHONS_WORDS:
        message = re.sub(pattern, words, message)
    message = re.sub(r"`Escape::(\w+)`", lambda name: f'"{name[1].lower()}"', message)
    error: WorkerError
    match fields["kind"], fields["entry"]:
        case "InvalidJob" | "InvalidContext" | "InvalidSetting" | "InputTooLarge", _:
            error = InvalidCallError(message)
        case ("Overloaded" | "ShutDown", _) | ("Deadline", None):
            error = UnavailableError(message)
        case ("Executable" | "Spawn" | "Confinement" | "Protocol", _) | ("Crashed", None):
            error = DeploymentError(message)
        case _:
            error = TemplateError(message)
    vars(error).update(fields)
    return error
