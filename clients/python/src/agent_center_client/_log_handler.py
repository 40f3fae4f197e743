"""Sends a program's log to a channel."""

import logging
import traceback

from ._client import Client
from ._errors import logger
from ._message import SIGNALS, Importance, Message
from ._secrets import redacted
from ._text import shorten_body

_SEVERITIES = ((logging.CRITICAL, "crit"), (logging.ERROR, "high"), (logging.WARNING, "normal"))


class LogHandler(logging.Handler):
    """Makes each record an event, with its traceback as the payload. `extra={"kind": …}` sets its kind."""

    def __init__(
        self,
        channel: str,
        level: int | str = logging.NOTSET,
        *,
        client: Client | None = None,
        kind: str = "log",
    ):
        super().__init__(level)
        self.channel = channel
        self.client = client or Client()
        self.kind = kind

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == logger.name:
            # The client's own warnings are not sent, and must not vanish if nothing else handles them.
            if logging.root.handlers == [self] and not logger.handlers and logging.lastResort:
                logging.lastResort.handle(record)
            return
        try:
            self.client._send_in_background(Message(SIGNALS, self._event_of(record), Importance.ACTIVITY))
        except Exception:
            self.handleError(record)

    def _event_of(self, record: logging.LogRecord) -> dict[str, object]:
        error = record.exc_info[1] if record.exc_info else None
        trace = "".join(traceback.format_exception(error)) if error else None
        return {
            "channel": self.channel,
            "message": redacted(record.getMessage().strip() or repr(error or "")),
            "kind": getattr(record, "kind", self.kind),
            "severity": next((name for least, name in _SEVERITIES if record.levelno >= least), "low"),
            "source": record.name,
            "payload": trace and {"traceback": shorten_body(redacted(trace))},
        }
