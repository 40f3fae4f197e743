"""Reads the surface, and puts it among a model's messages."""

import queue
import threading
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from ._errors import UnreachableError, warn_once
from ._transport import Transport

_BLOCK_START = '<awareness slot="agent-center:awareness"'
_LONGEST_WAIT = 2
_REST_AFTER_SILENCE = 30
_resting_until: dict[Transport, float] = {}

_Message = TypeVar("_Message")


@dataclass(frozen=True)
class Surface:
    """What is happening on some channels. It is false if it has no text."""

    text: str = ""
    """XML for a model."""
    shown: int = 0
    omitted: int = 0
    cursor: str = ""

    def __bool__(self) -> bool:
        return bool(self.text)

    def __str__(self) -> str:
        return self.text


def call_briefly(transport: Transport, path: str, body: object) -> Any:
    """The reply's body, or None. A silent server is left alone for a while, or it would slow every turn."""
    if time.monotonic() < _resting_until.get(transport, 0):
        return None
    outcomes: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def call() -> None:
        try:
            outcomes.put(transport.call(path, body).body)
        except Exception as error:
            outcomes.put(error)

    try:
        # A socket's time limit would not cover looking up the server's name.
        threading.Thread(target=call, name="agent-center-listener", daemon=True).start()
        outcome = outcomes.get(timeout=min(_LONGEST_WAIT, transport.timeout))
    except (queue.Empty, RuntimeError):
        _resting_until[transport] = time.monotonic() + _REST_AFTER_SILENCE
        outcome = transport.unreachable("it did not answer in time")
    if not isinstance(outcome, Exception):
        return outcome
    is_outage = isinstance(outcome, UnreachableError)
    warn_once(f"{outcome} The agent goes on without awareness.", transport.url if is_outage else None)
    return None


def inject_awareness(messages: Iterable[_Message], surface: Surface | str) -> list[_Message | dict[str, str]]:
    """A copy of the messages with this surface as their one awareness block, or with none if it is empty.

    The messages are OpenAI's, Anthropic's or LangChain's. The block goes near the end, which keeps the start
    of the prompt cacheable, and never between a call and its result. It speaks as the user, since signals
    must not have the authority of a system prompt.
    """
    result: list[_Message | dict[str, str]] = [message for message in messages if not _is_block(message)]
    if surface:
        stays_last = bool(result) and _is_spoken(result[-1])
        result.insert(len(result) - stays_last, {"role": "user", "content": str(surface)})
    return result


def _field(message: object, name: str) -> Any:
    return message.get(name) if isinstance(message, Mapping) else getattr(message, name, None)


def _role_of(message: object) -> Any:
    # LangChain calls the role `type`.
    return _field(message, "role") or _field(message, "type")


def _parts_of(message: object) -> list[Any]:
    content = _field(message, "content")
    return content if isinstance(content, list) else [{"text": content}]


def _is_spoken(message: object) -> bool:
    # Anthropic sends a tool's result as a message of the user's.
    is_result = any(_field(part, "type") == "tool_result" for part in _parts_of(message))
    return _role_of(message) in ("user", "human", "assistant", "ai") and not is_result


def _is_block(message: object) -> bool:
    """A tool's result may hold a surface too, but removing it would leave its call unanswered."""
    parts = _parts_of(message)
    text = _field(parts[0], "text") if len(parts) == 1 else None
    return (
        _role_of(message) in ("user", "human")
        and isinstance(text, str)
        and text.startswith(_BLOCK_START)
        and text.endswith(("</awareness>", "/>"))
    )
