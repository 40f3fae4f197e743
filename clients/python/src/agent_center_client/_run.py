"""A run: one piece of an agent's work."""

from __future__ import annotations

import re
import sys
import time
import traceback
from contextvars import ContextVar
from datetime import datetime, timedelta, timezone
from typing import TYPE_CHECKING, Any, Literal

from ._errors import AgentCenterError, logger
from ._heartbeats import heartbeats
from ._json import jsonable
from ._message import REPORTS, RESOLVES, Importance, Message, new_key
from ._text import fenced, first_line, shorten_key, text_of

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._client import Client
    from ._fields import PostFields, RunFields

# Several heartbeats in a row may fail before the run is lost.
_DEADLINE = 300
_HEARTBEATS_IN_DEADLINE = 5
_LONGEST_HEARTBEAT = 60
# Each report counts against the agent's rate limit, so progress is sent no more often than this.
_PROGRESS_EVERY = 5
_UNIT_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}

current_run: ContextVar[Run | None] = ContextVar("agent_center_run", default=None)


class Run:
    """Comes from `Client.run`. It is working inside its `with` block, and done or failed after it."""

    def __init__(self, client: Client, name: str, run_id: str | None, fields: RunFields):
        self.client = client
        self.name = text_of(name)
        given_id = shorten_key(text_of("" if run_id is None else run_id))
        self.run_id = given_id or new_key()
        self._can_resume = bool(given_id)
        self._identity = (client._transport, self.run_id)
        # Each report says all that is known, so a later one makes up for any that was dropped.
        self._known: dict[str, Any] = {"expect_again_in": _DEADLINE, **fields}
        self._is_under_way = False
        self._has_news = False
        self._reported_at = datetime.min.replace(tzinfo=timezone.utc)
        self._last_report = 0.0
        self._outer: Run | None = None

    def __enter__(self) -> Self:
        self._start()
        self._become_current()
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self._stop_being_current()
        self._end(error)

    def post(self, title: str, **fields: Unpack[PostFields]) -> None:
        """Posts activity, as a step of this run."""
        fields["run_id"] = self.run_id
        self.client.post(title, **fields)

    def ask(self, title: str, **fields: Unpack[PostFields]) -> None:
        """Posts an ask. The run shows as waiting until that is resolved or archived."""
        fields["run_id"] = self.run_id
        fields["link"] = fields.get("link") or self._known.get("link")
        self.client.ask(title, **fields)

    def resolve(self, group_key: str) -> None:
        self.client.resolve(group_key)

    def report(self, state: Literal["working", "waiting"] | None = None, **fields: Unpack[RunFields]) -> None:
        """Changes what the run's row says. Call it as often as you like: only the latest progress is sent."""
        if state and state != self._known.get("state"):
            self._known |= {"state": state, "detail": None, **fields}
            self.client._send(self._report(Importance.OUTCOME))
        elif self.client.strict:
            self._known |= fields
            self.client._send(self._report(Importance.ACTIVITY))
        else:
            self._note(**fields)

    def _note(self, **fields: Unpack[RunFields]) -> None:
        """Leaves the sending to the heartbeats' thread."""
        self._known |= fields
        self._has_news = True

    def _become_current(self) -> None:
        outer = _under_way(current_run.get())
        if outer is not self:
            self._outer = outer
        current_run.set(self)

    def _stop_being_current(self) -> None:
        """A generator's run may end out of turn, even inside another run, which then stays current."""
        if current_run.get() is self:
            current_run.set(_under_way(self._outer))

    def _start(self) -> None:
        self._known |= {"state": "working", "started_at": datetime.now(timezone.utc)}
        self.client._send(self._report(Importance.OUTCOME))
        self._is_under_way = True
        heartbeats.add(self)

    def _end(self, error: BaseException | None) -> None:
        self._is_under_way = False
        is_ours = heartbeats.remove(self)
        state, detail = self._outcome_of(error)
        try:
            if error is not None and state == "failed":
                self._post_failure(error)
            elif is_ours and state == "done" and not detail:
                self._clear_failure()
            if is_ours:
                # With no deadline, a run that waits is not lost when its process ends.
                self._known |= {"state": state, "detail": detail, "expect_again_in": None}
                self.client._send(self._report(Importance.OUTCOME))
        except AgentCenterError as unreported:
            if error is None:
                raise
            # The run's own error is the one that its caller needs to see.
            logger.error("Agent Center was not told how %s ended. %s", self.name, unreported)

    def _outcome_of(self, error: BaseException | None) -> tuple[str, str | None]:
        """The run's last state and detail. Python also raises exceptions to stop work that has not failed."""
        if error is None or (isinstance(error, SystemExit) and error.code in (0, None)):
            return "done", None
        if _is_from_langgraph(error, "GraphInterrupt"):
            return "waiting" if self._can_resume else "done", "Paused by an interrupt"
        if _is_from_langgraph(error, "GraphBubbleUp"):
            return "done", None
        if isinstance(error, Exception | SystemExit):
            return "failed", _summary_of(error)
        return "done", f"Stopped early by {type(error).__name__}"

    def _failure_key(self, error: BaseException | None) -> str:
        return f"run/{self.name.strip()}"

    def _post_failure(self, error: BaseException) -> None:
        fields = {
            "type": "run.failed",
            "priority": "high",
            "title": f"{self.name} failed: {_summary_of(error)}",
            "body": fenced("".join(traceback.format_exception(error))),
            "group_key": self._failure_key(error),
            "link": self._known.get("link"),
            "run_id": self.run_id,
        }
        self.client._post(fields, Importance.OUTCOME)

    def _clear_failure(self) -> None:
        self.client._send(Message(RESOLVES, {"group_key": self._failure_key(None)}, Importance.OUTCOME))

    def _report_if_due(self, *, is_flushing: bool = False) -> None:
        every = min(_LONGEST_HEARTBEAT, _seconds_of(self._known["expect_again_in"]) / _HEARTBEATS_IN_DEADLINE)
        if self._has_news:
            every = 0 if is_flushing else min(every, _PROGRESS_EVERY)
        if time.monotonic() - self._last_report >= every:
            # It is made before the check, so that the run's last report always has a later time.
            report = self._report(Importance.ACTIVITY)
            if self._is_under_way:
                self.client._send_in_background(report)

    def _report(self, importance: Importance) -> Message:
        self._has_news, self._last_report = False, time.monotonic()
        # No two reports have the same time, so one that is overtaken changes nothing.
        at = self._reported_at = max(
            datetime.now(timezone.utc), self._reported_at + timedelta(milliseconds=1)
        )
        return Message(
            REPORTS, {**self._known, "run_id": self.run_id, "name": self.name, "at": at}, importance
        )


def _under_way(run: Run | None) -> Run | None:
    """This run, or the nearest one around it that has not ended."""
    while run and not run._is_under_way:
        run = run._outer
    return run


def _summary_of(error: BaseException) -> str:
    return f"{type(error).__name__}: {first_line(text_of(error))}".removesuffix(": ")


def _is_from_langgraph(error: BaseException, name: str) -> bool:
    """LangGraph is not imported for this: if nothing else has imported it, it has raised nothing."""
    return isinstance(error, getattr(sys.modules.get("langgraph.errors"), name, ()))


def _seconds_of(duration: object) -> float:
    parts = re.findall(r"(\d+(?:\.\d+)?) ?([smhdw]?)", text_of(jsonable(duration)).lower())
    return sum(float(amount) * _UNIT_SECONDS[unit] for amount, unit in parts) or _DEADLINE
