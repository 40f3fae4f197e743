"""Keeps a fork out of the middle of a request.

OpenSSL and the resolver have locks of their own. A child that inherits one while it is held hangs on its
first request.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

# A request that has taken this long is waiting for the network, and holds no such lock.
_LONGEST_WAIT = 0.5

_gate = threading.RLock()
_requests: dict[threading.Event, float] = {}
_Prepared = TypeVar("_Prepared")


@contextmanager
def delaying_forks(prepare: Callable[[], _Prepared]) -> Iterator[_Prepared]:
    """A fork waits for `prepare` however long it takes, and briefly for the block."""
    finished = threading.Event()
    with _gate:
        prepared = prepare()
        _requests[finished] = time.monotonic()
    try:
        yield prepared
    finally:
        _requests.pop(finished, None)
        finished.set()


def _before_fork() -> None:
    _gate.acquire()
    for finished, started in list(_requests.items()):
        finished.wait(started + _LONGEST_WAIT - time.monotonic())


def _in_child() -> None:
    _requests.clear()
    _gate.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_gate.release, after_in_child=_in_child)
