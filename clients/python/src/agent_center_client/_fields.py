"""The keyword arguments of the client's methods. Each is the API's field of the same name."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Literal, TypedDict

Duration = float | timedelta | str
"""Seconds, or text such as "25h"."""

Priority = Literal["min", "low", "normal", "high", "urgent"]


class Action(TypedDict):
    label: str
    url: str


class PostFields(TypedDict, total=False):
    type: str
    """What kind of thing happened, as dotted words: "pr.opened", "job.failed"."""
    body: str | None
    """The whole current state, in Markdown. Over 4,000 characters, its middle is cut out."""
    priority: Priority
    group_key: str | None
    """Names the thing, not the run. Posts with the same key fold into one card, which `resolve` archives."""
    link: str | None
    """Where a person can see the work, or reply."""
    source_app: str | None
    blocked_on: str | None
    """For an ask: the obstacle, if it would stop other agents too, such as "github.com credentials"."""
    actions: Sequence[Action]
    tags: Sequence[str]
    metadata: Mapping[str, object]
    expect_again_in: Duration | None
    """If the group does not fire again by then, a person is told."""
    run_id: str | None
    idempotency_key: str | None
    """One is made if you leave it out. Give your own if your program may send the same event again."""


class RunFields(TypedDict, total=False):
    link: str | None
    """Where a person can watch the run. Its asks and its failure link there too."""
    detail: str | None
    """One line on what it is doing, or why it waits."""
    expect_again_in: Duration
    """How soon the run is lost once its process has died. Five minutes unless set."""
    input_tokens: int
    """The total so far, as `output_tokens` is."""
    output_tokens: int
    folder: str | None
    branch: str | None
    terminal: str | None
    terminal_link: str | None


class SignalFields(TypedDict, total=False):
    type: Literal["event", "state", "task"]
    kind: str
    """What sort of thing it is, such as "db.error". The latest state of a kind replaces the one before."""
    severity: Literal["low", "normal", "high", "crit"]
    source: str | None
    payload: object
    trigger: str | None
    """Also delivers the event to one receiver on this key."""
    expires_in: Duration | None
    """For a state."""
    priority: Priority
    """For a task."""


class ListenOptions(TypedDict, total=False):
    reader: str
    """Each reader has its own position."""
    new_only: bool
    """Only what this reader has not acknowledged."""
    max_chars: int
    window: Duration
    """How far back events are shown."""
