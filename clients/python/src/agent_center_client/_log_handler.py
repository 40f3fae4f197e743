"""Sends a program's log to a channel."""

import logging
import re
import traceback

from ._client import Client
from ._errors import logger
from ._message import SIGNALS, Importance, Message
from ._text import shorten_body

_SEVERITIES = ((logging.CRITICAL, "crit"), (logging.ERROR, "high"), (logging.WARNING, "normal"))

# The server knows a secret by its shape. A log also has those that only their names give away.
_NAMED_SECRET = re.compile(
    r"""
    ( (?: pass(?:word|wd|phrase) | pwd | secret | token | credentials? | cookie | authorization
        | (?:api|access|private|secret)[_-]?key )
      ["']? [ \t]{0,40} [:=] [ \t]{0,40} (?: (?:basic|bearer)[ ] )? )
    (?: "[^"\n]*" | '[^'\n]*' | [^\s"'&,;]+ )
    | ( ://[^\s:/@]{0,200}: ) [^\s/]{1,500} (?=@)
    """,
    re.IGNORECASE | re.VERBOSE,
)


def _redacted(text: str) -> str:
    return _NAMED_SECRET.sub(r"\1\2[redacted]", text)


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
            "message": _redacted(record.getMessage().strip() or repr(error or "")),
            "kind": getattr(record, "kind", self.kind),
            "severity": next((name for least, name in _SEVERITIES if record.levelno >= least), "low"),
            "source": record.name,
            "payload": trace and {"traceback": shorten_body(_redacted(trace))},
        }
