"""What can go wrong, and how a client that is not strict says so."""

import logging
from collections.abc import Sequence

logger = logging.getLogger("agent_center_client")

# The statuses with which the server says "try later", and those of a proxy whose server is down.
_TRANSIENT_STATUSES = (408, 429, 502, 503, 504)
_MOST_WARNINGS = 1000
_warned: set[str] = set()


class AgentCenterError(Exception):
    """Raised only by a strict client. This class itself means that the address or the token is malformed."""

    status: int | None = None
    retry_after: float = 0
    """How many seconds the server asked to be left alone."""

    @property
    def is_transient(self) -> bool:
        return self.status in _TRANSIENT_STATUSES


class ProblemError(AgentCenterError):
    """The server refused. The message says what to do instead."""

    def __init__(self, message: str, status: int = 400, fields: Sequence[str] = (), retry_after: float = 0):
        super().__init__(message)
        self.status = status
        self.fields = fields
        """The fields at fault."""
        self.retry_after = retry_after


class UnreachableError(AgentCenterError):
    """No answer came, or what answered is not Agent Center."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0):
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after

    @property
    def is_transient(self) -> bool:
        # With these a proxy refuses the request itself. Its other answers change when the server is back.
        return self.status not in (400, 403, 413)


def warn_once(message: str, topic: str | None = None) -> None:
    """Logs a warning, unless one on its topic has been logged. The topic is the message if left out."""
    if len(_warned) >= _MOST_WARNINGS:
        _warned.clear()
    if (topic or message) not in _warned:
        _warned.add(topic or message)
        logger.warning("%s", message)


def allow_warning(topic: str) -> None:
    _warned.discard(topic)
