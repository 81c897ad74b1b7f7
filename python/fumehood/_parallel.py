"""Spreads a list over the cores.

The threads are Python's and last for one call, so a fork, Ctrl-C and the interpreter's exit need no
care here.
"""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import chain
from typing import TypeVar

from fumehood._native import Cleaner, RefusedError, clean_rows

_T = TypeVar("_T")

# With many turns the threads end together. With short ones Ctrl-C does not wait for long.
_TURNS_PER_THREAD = 16
_TURN_MAX_ROWS = 1024


def clean_many(
    bodies: Iterable[str], cleaner: Cleaner | None = None, *, threads: int | None = None
) -> list[str | RefusedError]:
    """Cleans bodies on all cores, as `clean` does. For a policy, call `Policy.clean_many`.

    Args:
        bodies: The fragments of HTML.
        cleaner: Other settings than the default. If it has a budget, a refused body has its
            `RefusedError` in its place.
        threads: How many to use. By default, one for each core that the process may use.
    """
    rows = to_list("bodies", bodies)
    chosen = Cleaner() if cleaner is None else cleaner
    if not isinstance(chosen, Cleaner):
        raise TypeError("cleaner must be a fumehood.Cleaner; for a policy, call Policy.clean_many")
    return in_turns(lambda turn: clean_rows(chosen, turn.start, rows[turn]), len(rows), threads)


def to_list(name: str, items: Iterable[_T]) -> list[_T]:
    """Refuses one item that would pass for many, such as a `str`."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list or another iterable, not {type(items).__name__}")
    return list(items)


def in_turns(clean: Callable[[slice], list[_T]], rows: int, threads: int | None) -> list[_T]:
    """Joins what `clean` gives for slices that cover `rows`."""
    if threads is None:
        threads = _cores()
    elif not isinstance(threads, int):
        raise TypeError(f"threads must be an int or None, not {type(threads).__name__}")
    elif threads < 1:
        raise ValueError("threads must be 1 or more")
    step = min(math.ceil(rows / (threads * _TURNS_PER_THREAD)), _TURN_MAX_ROWS) or 1
    turns = [slice(start, start + step) for start in range(0, rows, step)]
    pool = ThreadPoolExecutor(threads, "fumehood")
    try:
        futures = [pool.submit(clean, turn) for turn in turns]
        # Waking for each turn would take the GIL from the threads, which need it for their strings.
        wait(futures, return_when=FIRST_EXCEPTION)
        return list(chain.from_iterable(future.result() for future in futures))
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
