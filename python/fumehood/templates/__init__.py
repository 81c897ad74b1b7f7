"""Renders the Jinja templates that a service's users write, each in a confined child process.

Keep one `Worker`, and give it a `Template`, `Batch`, `Mail`, `RemoteCall` or `Export`. Whatever
happens to the child is a `WorkerError`. The output is still its author's text: clean it before a
page shows it.
"""

from fumehood.templates._errors import (
    DeploymentError,
    InvalidCallError,
    TemplateError,
    UnavailableError,
    WorkerError,
)
from fumehood.templates._jobs import Batch, Export, Job, Mail, RemoteCall, Template
from fumehood.templates._rendered import MissingValue, Rendered, RenderedCall, RenderedMail
from fumehood.templates._worker import Worker

__all__ = [
    "Batch",
    "DeploymentError",
    "Export",
    "InvalidCallError",
    "Job",
    "Mail",
    "MissingValue",
    "RemoteCall",
    "Rendered",
    "RenderedCall",
    "RenderedMail",
    "Template",
    "TemplateError",
    "UnavailableError",
    "Worker",
    "WorkerError",
]
