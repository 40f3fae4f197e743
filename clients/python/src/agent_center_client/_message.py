"""What the client sends: posts, resolves, reports and signals."""

import uuid
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Any

from ._errors import AgentCenterError, ProblemError, warn_once
from ._json import encode, jsonable
from ._text import LONGEST_LINES, first_line, shorten_body, shorten_key, shorten_line, text_of
from ._transport import Transport, problem_of

POSTS = "/api/v1/ingest/notifications"
RESOLVES = "/api/v1/ingest/resolve"
REPORTS = "/api/v1/ingest/runs"
SIGNALS = "/api/v1/ingest/signals"
BATCHED = (POSTS, SIGNALS)

_KEYS = ("group_key", "run_id", "idempotency_key")
_ESSENTIAL = {RESOLVES: "group_key", REPORTS: "run_id", SIGNALS: "channel"}
_BULKY = ("metadata", "payload", "tags", "actions", "source_link", "link")


class Importance(IntEnum):
    """A full queue drops the lowest first."""

    ACTIVITY = 0
    OUTCOME = 1
    """A resolve, a failure, or a run's change of state."""
    ASK = 2


class Message:
    def __init__(self, path: str, fields: Mapping[str, object], importance: Importance):
        self.path = path
        self.importance = importance
        # This is a copy, since the caller may change its values while the message waits.
        self.body = {name: _fitted(name, value) for name, value in fields.items() if value is not None}
        self.size = len(encode(self.body))
        self.goes_alone = False

    def shares_limit_with(self, other: "Message") -> bool:
        """The server's rate limits count reports apart from posts and resolves."""
        return (self.path == REPORTS) == (other.path == REPORTS)

    def repair(self, error: AgentCenterError) -> bool:
        """Takes out what the server refused, so that the rest still arrives. Says whether that changed it."""
        if error.status == 413:
            bulky = [name for name in _BULKY if name in self.body]
            refused = sorted(bulky, key=lambda name: len(encode(self.body[name])))[-1:]
        else:
            refused = list(error.fields) if isinstance(error, ProblemError) else []
        if _ESSENTIAL.get(self.path) in refused:
            return False
        body = {name: value for name, value in self.body.items() if name not in refused}
        if self.path == POSTS:
            text = body.get("body", "")
            is_ask = self.importance is Importance.ASK
            body.setdefault("type", "input.needed" if is_ask else "note")
            opening = shorten_line(first_line(text), LONGEST_LINES["title"])
            body.setdefault("title", opening if opening and opening.isprintable() else "Untitled")
            if "source_link" in refused and "source_link" in self.body:
                # It may still tell a person where to look.
                body["body"] = shorten_body(f"{text}\n\nLink: {self.body['source_link']}".lstrip())
        is_changed, self.body = body != self.body, body
        return is_changed


def _fitted(name: str, value: object) -> Any:
    value = jsonable(value)
    if name in LONGEST_LINES:
        return shorten_line(text_of(value), LONGEST_LINES[name])
    if name in _KEYS:
        return shorten_key(text_of(value))
    return shorten_body(text_of(value)) if name == "body" else value


def new_key() -> str:
    return uuid.uuid4().hex


def deliver(
    transport: Transport, batch: Sequence[Message], key: str, *, wait: bool
) -> list[ProblemError | None]:
    """Makes one attempt, and returns the refusal of each message. `key` is the same for each attempt."""
    path = batch[0].path
    # A post has a key of its own, while signals share their request's.
    headers = {"idempotency-key": key} if path == SIGNALS else {}
    if not wait:
        headers["prefer"] = "respond-async"
    if path in BATCHED:
        reply = transport.call(path, {"items": [message.body for message in batch]}, headers)
        results = reply.body["results"]
    else:
        reply = transport.call(path, batch[0].body, headers)
        results = [{"status": 200}]
    for warned in (reply.body, *results):
        for warning in warned.get("warnings", []):
            warn_once(f"Agent Center warns: {warning}")
    return [
        problem_of(result["status"], result, reply.retry_after) if result["status"] >= 400 else None
        for result in results
    ]
