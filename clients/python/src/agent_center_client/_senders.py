"""The senders of this process, and what becomes of them when it forks or ends.

Clients with the same settings share their senders. A client for each job therefore costs nothing, and an ask
from one is never overtaken by its resolve from another.
"""

import atexit
import multiprocessing.util
import os
import time
from dataclasses import dataclass, field

from ._message import SIGNALS, Message
from ._sender import Sender
from ._transport import Transport

_WORKER_WAIT = 1


@dataclass
class _Process:
    senders: dict[tuple[Transport, bool], Sender] = field(default_factory=dict)
    exit_timeouts: dict[Transport, float] = field(default_factory=dict)
    is_exiting: bool = False
    waited_at_exit: float = 0


_process = _Process()


def send(transport: Transport, message: Message, exit_timeout: float) -> None:
    if not _process.senders:
        # A worker of `multiprocessing` skips `atexit`, and forgets the finalizers that its parent had.
        multiprocessing.util.Finalize(None, _flush_at_exit, exitpriority=0)
    _process.exit_timeouts[transport] = exit_timeout
    # Signals have a sender of their own, so that a noisy log never holds up an ask.
    key = (transport, message.path == SIGNALS)
    sender = _process.senders.get(key) or _process.senders.setdefault(key, Sender(transport))
    sender.add(message, exit_timeout)
    if _process.is_exiting:
        _flush_at_exit()
    elif _is_pool_worker() and message.body.get("severity") != "low":
        # A pool kills its workers as soon as it has their results. Only routine log lines are left to chance.
        sender.wait_while_healthy(_WORKER_WAIT)


def flush(transport: Transport, timeout: float) -> bool:
    deadline = time.monotonic() + timeout
    senders = [sender for sender in list(_process.senders.values()) if sender.transport == transport]
    arrived = [sender.flush(deadline - time.monotonic()) for sender in senders]
    return all(arrived)


def _is_pool_worker() -> bool:
    """Some web servers' workers are daemons too, and their event loops must not wait."""
    return "PoolWorker" in multiprocessing.current_process().name


def _flush_at_exit() -> None:
    """Runs again for what later exit handlers send. All its waits share one limit."""
    _process.is_exiting = True
    for sender in list(_process.senders.values()):
        start = time.monotonic()
        sender.flush(_process.exit_timeouts[sender.transport] - _process.waited_at_exit)
        _process.waited_at_exit += time.monotonic() - start
        sender.abandon()


def _start_afresh() -> None:
    """A child has none of its parent's threads, and what was waiting is the parent's to send."""
    global _process
    _process = _Process()


atexit.register(_flush_at_exit)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_afresh)
