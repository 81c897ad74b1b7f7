"""The caller's side of the child processes."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, final

from fumehood._native import Supervisor
from fumehood._parallel import to_list
from fumehood.templates._jobs import Job
from fumehood.templates._rendered import MissingValue, Rendered
from fumehood.templates._waiting import wait, wait_async

_T = TypeVar("_T")
_Context = Mapping[str, object]
if TYPE_CHECKING:
    _Confinement = Literal["seccomp", "process"]

_EXECUTABLE = Path(__file__).with_name("fumehood-template-worker" + ".exe" * (os.name == "nt"))


@final
class Worker:
    """Renders each job in a fresh, confined child process.

    Keep one. Threads and event loops can share it, and a forked process gets children and a queue
    of its own. Each method has a twin for asyncio, and may raise a `WorkerError`.
    """

    def __init__(
        self,
        *,
        deadline: float | None = None,
        max_children: int | None = None,
        max_waiting: int | None = None,
        spares: int | None = None,
        max_heap_bytes: int | None = None,
        max_input_bytes: int | None = None,
        confinement: _Confinement | None = None,
        executable: str | os.PathLike[str] | None = None,
        json_default: Callable[[Any], object] | None = None,
    ) -> None:
        """`None` stands for the default.

        Args:
            deadline: The seconds that an operation may take, waiting included. Default: 5.
            max_children: How many children may exist at once. Default: 4.
            max_waiting: How many operations may wait for one. Default: 16.
            spares: How many children to start ahead of need. Default: 0.
            max_heap_bytes: The memory that a child may hold. Default: 128 MiB.
            max_input_bytes: The size of a job and its contexts, as JSON. Default: 16 MiB.
            confinement: The strongest that the system has, by default. Under `"process"`, a
                template that exploits a bug in the engine can do whatever your service can.
            executable: A worker with filters of your own, in place of the package's.
            json_default: As `default` in `json.dumps`: what to give a template for a value that
                JSON lacks, such as a `datetime`.
        """
        if json_default is not None and not callable(json_default):
            raise TypeError("json_default must be callable")
        self._encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=json_default)
        self._supervisor = Supervisor(
            {
                "deadline": deadline,
                "max_children": max_children,
                "max_waiting": max_waiting,
                "spares": spares,
                "max_heap_bytes": max_heap_bytes,
                "max_input_bytes": max_input_bytes,
                "confinement": confinement,
                "executable": _EXECUTABLE if executable is None else executable,
            }
        )

    def render(self, job: Job[_T], context: _Context | None = None) -> Rendered[_T]:
        """Renders `job`, which can read all of `context`."""
        return _one(job, wait(self._supervisor.render(job, self._json("context", context))))

    def render_each(self, job: Job[_T], contexts: Iterable[_Context]) -> Rendered[list[_T]]:
        """Renders `job` for each of up to 1,000 contexts, in one process. One failure fails all."""
        return _each(job, wait(self._supervisor.render_each(job, self._each_json(contexts))))

    def validate(self, job: Job[object]) -> None:
        """Compiles `job` and looks up the names that it uses, for when a user saves a template."""
        wait(self._supervisor.validate(job))

    def check(self) -> _Confinement:
        """Has a child render, and says how it was confined. Call it at start-up."""
        return _confinement(wait(self._supervisor.check()))

    def shutdown(self) -> None:
        """Ends what is outstanding, admits no more, and returns once every child is gone."""
        wait(self._supervisor.shutdown())

    async def render_async(self, job: Job[_T], context: _Context | None = None) -> Rendered[_T]:
        """`render`, for asyncio."""
        operation = self._supervisor.render(job, self._json("context", context))
        return _one(job, await wait_async(operation))

    async def render_each_async(
        self, job: Job[_T], contexts: Iterable[_Context]
    ) -> Rendered[list[_T]]:
        """`render_each`, for asyncio."""
        operation = self._supervisor.render_each(job, self._each_json(contexts))
        return _each(job, await wait_async(operation))

    async def validate_async(self, job: Job[object]) -> None:
        """`validate`, for asyncio."""
        await wait_async(self._supervisor.validate(job))

    async def check_async(self) -> _Confinement:
        """`check`, for asyncio."""
        return _confinement(await wait_async(self._supervisor.check()))

    async def shutdown_async(self) -> None:
        """`shutdown`, for asyncio."""
        await wait_async(self._supervisor.shutdown())

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *_error: object) -> None:
        self.shutdown()

    async def __aenter__(self) -> Worker:
        return self

    async def __aexit__(self, *_error: object) -> None:
        await self.shutdown_async()

    def _each_json(self, contexts: Iterable[_Context]) -> list[str]:
        each = enumerate(to_list("contexts", contexts))
        return [self._json(f"contexts[{index}]", context) for index, context in each]

    def _json(self, name: str, context: _Context | None) -> str:
        if not isinstance(context, Mapping | None):
            raise TypeError(f"{name} must be a mapping, not {type(context).__name__}")
        try:
            return self._encoder.encode(dict(context or {}))
        except TypeError as error:
            advice = "convert it, or give the Worker a json_default"
            raise TypeError(f"{name}: {error}; {advice}") from error
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{name}: {error}") from error


def _one(job: Job[_T], answer: dict[str, Any]) -> Rendered[_T]:
    return _rendered(job._shape(answer["outputs"][0]), answer)


def _each(job: Job[_T], answer: dict[str, Any]) -> Rendered[list[_T]]:
    return _rendered([job._shape(output) for output in answer["outputs"]], answer)


def _rendered(output: _T, answer: dict[str, Any]) -> Rendered[_T]:
    warnings = [MissingValue(**fields) for fields in answer["warnings"]]
    return Rendered(output, warnings, answer["omitted_warnings"], answer["peak_heap_bytes"])


def _confinement(answer: dict[str, Any]) -> _Confinement:
    confinement: _Confinement = answer["outputs"][0]
    return confinement
