"""The client. Unless it is strict, it neither raises nor waits because of the server."""

from __future__ import annotations

import itertools
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlencode

from . import _senders
from ._awareness import Surface, call_briefly
from ._errors import AgentCenterError
from ._heartbeats import heartbeats
from ._json import jsonable
from ._message import POSTS, RESOLVES, SIGNALS, Importance, Message, deliver, new_key
from ._run import Run, current_run
from ._transport import Transport, backoff, variable

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._fields import ListenOptions, PostFields, RunFields, SignalFields

_Result = TypeVar("_Result")


class Client:
    """Speaks for one agent. Threads, tasks and forked processes may share it.

    Args:
        url: The server's address. Without it, the address and the token come from `AGENT_CENTER_URL`, and
            from `AGENT_CENTER_TOKEN_FILE` or `AGENT_CENTER_TOKEN`.
        token: The agent's token. With none at all, the client is the local agent of an open server.
        strict: Makes each call wait for the server, and raise an `AgentCenterError` if it fails.
        timeout: How many seconds the server may be silent during one attempt.
        retry_for: For how many seconds a strict call is retried.
        exit_timeout: For how many seconds the process's exit may wait for what is unsent.
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        strict: bool = False,
        timeout: float = 10,
        retry_for: float = 90,
        exit_timeout: float = 3,
    ):
        self.strict = strict
        self._transport = Transport.of(url, token, timeout)
        self._retry_for = retry_for
        self._exit_timeout = exit_timeout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush(self._exit_timeout)

    def post(self, title: str, **fields: Unpack[PostFields]) -> None:
        """Says that something happened. Inside a run, the post is one of its steps."""
        self._post({"type": "note", **fields, "title": title}, Importance.ACTIVITY)

    def ask(self, title: str, **fields: Unpack[PostFields]) -> None:
        """Says that the agent cannot go on until a person acts. It does not wait for an answer."""
        self._post(
            {"type": "input.needed", **fields, "title": title, "category": "attention"}, Importance.ASK
        )

    def resolve(self, group_key: str) -> None:
        """Archives the agent's open card with this key, if there is one."""
        self._send(Message(RESOLVES, {"group_key": group_key}, Importance.OUTCOME))

    def run(self, name: str, *, run_id: str | None = None, **fields: Unpack[RunFields]) -> Run:
        """For a `with` block. Give an earlier run's `run_id` to go on with that run."""
        return Run(self, name, run_id, fields)

    def emit(self, channel: str, message: str, **fields: Unpack[SignalFields]) -> None:
        """Tells the agents that listen on the channel of an event, a state or a task."""
        self._send(Message(SIGNALS, {**fields, "channel": channel, "message": message}, Importance.ACTIVITY))

    def listen(self, *channels: str, **options: Unpack[ListenOptions]) -> Surface:
        """The surface of these channels, or of all that are granted. It is empty if the server is away."""
        query = {"channels": ",".join(channels) or None, **jsonable(options)}
        given = {name: value for name, value in query.items() if value is not None}
        body = self._call(f"/api/v1/surface?{urlencode(given, errors='replace')}")
        return Surface(body["text"], body["shown"], body["omitted"], body["cursor"]) if body else Surface()

    def ack(self, surface: Surface) -> None:
        """Moves the reader past this surface. Call it once the surface has reached the model."""
        if surface.cursor:
            self._call("/api/v1/surface/ack", {"cursor": surface.cursor})

    def flush(self, timeout: float = 10) -> bool:
        """Waits for what is unsent. Returns False if some of it is still unsent, or was dropped."""
        for run in heartbeats.runs():
            run._report_if_due(is_flushing=True)
        return _senders.flush(self._transport, timeout)

    def _post(self, fields: Mapping[str, Any], importance: Importance) -> None:
        post = dict(fields)
        post["source_link"] = post.pop("link", None) or post.get("source_link")
        post["run_id"] = post.get("run_id") or self._default_run_id()
        post["idempotency_key"] = post.get("idempotency_key") or new_key()
        self._send(
            Message(POSTS, post, Importance.ASK if post.get("category") == "attention" else importance)
        )

    def _default_run_id(self) -> str | None:
        run = current_run.get()
        if run and run.client._transport == self._transport:
            return run.run_id
        # `agent-center wrap` sets this for its job.
        return variable("AGENT_CENTER_RUN_ID")

    def _send(self, message: Message) -> None:
        if not self.strict:
            self._send_in_background(message)
            return
        key = new_key()

        def attempt() -> None:
            [refusal] = deliver(self._transport, [message], key, wait=True)
            if refusal:
                raise refusal

        self._retrying(attempt)

    def _send_in_background(self, message: Message) -> None:
        _senders.send(self._transport, message, self._exit_timeout)

    def _call(self, path: str, body: object = None) -> Any:
        if self.strict:
            return self._retrying(lambda: self._transport.call(path, body)).body
        return call_briefly(self._transport, path, body)

    def _retrying(self, attempt: Callable[[], _Result]) -> _Result:
        deadline = time.monotonic() + self._retry_for
        failures = itertools.count()
        while True:
            try:
                return attempt()
            except AgentCenterError as error:
                left = deadline - time.monotonic()
                if not error.is_transient or error.retry_after >= left:
                    raise
                time.sleep(min(left, error.retry_after + backoff(next(failures))))
