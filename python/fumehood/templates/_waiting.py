"""Waits for an operation. Whatever ends the wait early, such as Ctrl-C, also ends the operation."""

import asyncio
import threading
from contextlib import closing
from functools import partial
from typing import Any

from fumehood._native import Operation


def wait(operation: Operation) -> dict[str, Any]:
    woken = threading.Event()
    with closing(operation):
        while (answer := operation.poll(woken.set)) is None:
            woken.wait()
            woken.clear()
        return answer


async def wait_async(operation: Operation) -> dict[str, Any]:
    woken = asyncio.Event()
    wake = partial(asyncio.get_running_loop().call_soon_threadsafe, woken.set)
    with closing(operation):
        while (answer := operation.poll(wake)) is None:
            await woken.wait()
            woken.clear()
        return answer
