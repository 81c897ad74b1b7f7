"""Waits for an operation. Whatever ends the wait early, such as Ctrl-C, also ends the operation."""

import asyncio
import socket
from contextlib import closing
from typing import Any

from fumehood._native import Operation


def wait(operation: Operation) -> dict[str, Any]:
    with socket.socket(fileno=operation.open_socket()) as wakes, closing(operation):
        wakes.setblocking(True)
        while (answer := operation.poll()) is None:
            wakes.recv(1)
        return answer


async def wait_async(operation: Operation) -> dict[str, Any]:
    with socket.socket(fileno=operation.open_socket()) as wakes, closing(operation):
        wakes.setblocking(False)
        while (answer := operation.poll()) is None:
            await asyncio.get_running_loop().sock_recv(wakes, 1)
        return answer
