"""Sends messages from a thread of its own, so that the agent never waits for the server."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from ._errors import AgentCenterError, ProblemError, UnreachableError, logger, warn_once
from ._message import SIGNALS, Importance, Message, deliver, new_key
from ._message_queue import MessageQueue
from ._transport import Transport, backoff

# A 500 may be caused by the message itself, which must not hold up the rest for ever.
_ATTEMPTS_ON_SERVER_ERROR = 8
_LONGEST_WAIT = 300
# Each report is a request, so a flood of runs can outpace a distant server. Asks then go first.
_BEHIND_SECONDS = 1
_BEHIND_MESSAGES = 10


class Sender:
    """Nothing is logged under its lock, since a log handler may be waiting for that lock."""

    def __init__(self, transport: Transport):
        self.transport = transport
        self.is_failing = False
        self._changed = threading.Condition()
        self._queue = MessageQueue()
        self._batch: list[Message] = []
        self._batch_key = ""
        self._is_sending = False
        self._failures = 0
        self._server_errors = 0
        self._losses = 0
        self._hurry = threading.Event()
        self._limited: Message | None = None

    def add(self, message: Message, exit_timeout: float) -> None:
        with self._changed:
            dropped = self._queue.add(message)
            was_sending, self._is_sending = self._is_sending, True
            if self._limited and not message.shares_limit_with(self._limited):
                self._changed.notify_all()
        if dropped:
            self._lose(dropped, "Too much was waiting, so the oldest activity is dropped first.")
        if was_sending:
            return
        try:
            threading.Thread(target=self._send_all, name="agent-center-sender", daemon=True).start()
        except RuntimeError:
            # Python starts no thread once it is exiting, yet an exit handler may still post.
            self._send_without_retries(exit_timeout)

    def flush(self, timeout: float) -> bool:
        """Says whether everything since the last flush has arrived."""
        self._hurry.set()
        with self._changed:
            is_empty = self._changed.wait_for(self._is_settled, timeout) and not self._is_sending
            losses, self._losses = self._losses, 0
        return is_empty and not losses

    def wait_while_healthy(self, timeout: float) -> None:
        with self._changed:
            if not self._changed.wait_for(lambda: self.is_failing or not self._is_sending, timeout):
                self.is_failing = True

    def abandon(self) -> None:
        """Says what is left, as the process ends."""
        with self._changed:
            unsent, self._batch, self._queue = [*self._batch, *self._queue], [], MessageQueue()
        if unsent and self.transport.is_configured:
            self._lose(unsent, f"The process ended before {self.transport.url} took them all.")
        else:
            _log_lost_asks(unsent)

    def _is_settled(self) -> bool:
        # With no address or token given, there is most likely no server to wait for.
        return not self._is_sending or (self.is_failing and not self.transport.is_configured)

    def _send_all(self) -> None:
        since = time.monotonic()
        while batch := self._next_batch():
            if error := self._attempt(batch, self.transport):
                self._pause(error, batch[0])
                since = time.monotonic()
            elif time.monotonic() - since > _BEHIND_SECONDS and len(self._queue) > _BEHIND_MESSAGES:
                with self._changed:
                    self._queue.put_urgent_first()
                since = time.monotonic()

    def _send_without_retries(self, timeout: float) -> None:
        while batch := self._next_batch():
            if self.is_failing or self._attempt(batch, replace(self.transport, timeout=timeout)):
                self.abandon()

    def _next_batch(self) -> list[Message]:
        with self._changed:
            if not self._batch and self._queue:
                self._batch, self._batch_key = self._queue.take_batch(), new_key()
            self._is_sending = bool(self._batch)
            self._changed.notify_all()
            return self._batch

    def _attempt(self, batch: list[Message], transport: Transport) -> AgentCenterError | None:
        """Returns the error to wait out, if there is one."""
        refusals = self._refusals_of(batch, transport)
        self._server_errors = self._server_errors + 1 if refusals[0] and refusals[0].status == 500 else 0
        passing = next((error for error in refusals if error and self._may_pass(error)), None)
        if not passing and _is_refused_whole(refusals):
            # One message may be the cause, such as a traceback that a firewall dislikes.
            again = batch
            for message in batch:
                message.goes_alone = True
        else:
            again = [each for each, error in zip(batch, refusals, strict=False) if self._keeps(each, error)]
        if passing:
            warn_once(f"{passing} Messages wait, and are sent when it takes them.", self._topic_of(passing))
        with self._changed:
            self.is_failing = passing is not None
            self._failures = self._failures + 1 if passing else 0
            # Signals count once only if the same batch is sent again under the same key.
            stays_whole = passing and batch[0].path == SIGNALS and again == batch
            was_abandoned = self._batch is not batch
            if not stays_whole and not was_abandoned:
                self._batch = []
                self._queue.put_back(again)
            self._changed.notify_all()
        return passing

    def _refusals_of(self, batch: list[Message], transport: Transport) -> Sequence[AgentCenterError | None]:
        try:
            return deliver(transport, batch, self._batch_key, wait=False)
        except AgentCenterError as error:
            return [error] * len(batch)
        except Exception as error:
            return [transport.unreachable(f"its answer made no sense: {error!r}")] * len(batch)

    def _topic_of(self, error: AgentCenterError) -> str:
        """Each outage is told once. A rate limit comes back every minute, and is told once for good."""
        return self.transport.url + ("" if isinstance(error, UnreachableError) else f" {error.status}")

    def _may_pass(self, error: AgentCenterError) -> bool:
        return error.is_transient or (error.status == 500 and self._server_errors < _ATTEMPTS_ON_SERVER_ERROR)

    def _keeps(self, message: Message, error: AgentCenterError | None) -> bool:
        if error is None or self._may_pass(error):
            return error is not None
        if message.repair(error):
            warn_once(f"{error} The message is sent again without that part.")
            return True
        self._lose([message], str(error))
        return False

    def _pause(self, error: AgentCenterError, refused: Message) -> None:
        """A flush cuts the backoff short, but never the wait that the server asked for."""
        seconds = min(error.retry_after, _LONGEST_WAIT)
        if isinstance(error, ProblemError) and error.status == 429:
            self._wait_out_limit(refused, seconds)
        else:
            time.sleep(seconds)
        if self._hurry.wait(backoff(self._failures - 1)):
            self._hurry.clear()
            self._failures = 0

    def _wait_out_limit(self, limited: Message, seconds: float) -> None:
        """Ends early for a message that the limit does not hold back, such as an ask behind reports."""
        with self._changed:
            self._limited = limited
            self._changed.wait_for(lambda: not all(map(limited.shares_limit_with, self._queue)), seconds)
            self._limited = None
            self._queue.put_urgent_first(limited)

    def _lose(self, messages: list[Message], reason: str) -> None:
        with self._changed:
            self._losses += len(messages)
        warn_once(f"Some messages did not reach Agent Center. {reason}")
        _log_lost_asks(messages)


def _is_refused_whole(refusals: Sequence[AgentCenterError | None]) -> bool:
    """Whether a request of several messages was refused for something other than its token."""
    first = refusals[0]
    return len(refusals) > 1 and first is not None and first is refusals[1] and first.status != 401


def _log_lost_asks(messages: list[Message]) -> None:
    """The log is the last place where a person may see them."""
    titles = [repr(each.body.get("title")) for each in messages if each.importance is Importance.ASK]
    if titles:
        more = f" and {len(titles) - 10} more" if len(titles) > 10 else ""
        logger.error("Asks that did not reach Agent Center: %s%s", ", ".join(titles[:10]), more)
