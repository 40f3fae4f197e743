"""The client for asyncio. Whatever may wait for the server is done in a thread."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from ._awareness import Surface
from ._client import Client
from ._run import Run

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

    from ._fields import ListenOptions, PostFields, RunFields, SignalFields


async def _send(client: Client, call: Callable[[], None]) -> None:
    """Only a strict client waits. The others need no thread, and so still send from a cancelled task."""
    if client.strict:
        await asyncio.to_thread(call)
    else:
        call()


class AsyncClient:
    """Has the arguments and the methods of `Client`."""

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
        self.sync = Client(
            url, token, strict=strict, timeout=timeout, retry_for=retry_for, exit_timeout=exit_timeout
        )
        """The same client, for code that is not async."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.sync.__exit__)

    async def post(self, title: str, **fields: Unpack[PostFields]) -> None:
        await _send(self.sync, lambda: self.sync.post(title, **fields))

    async def ask(self, title: str, **fields: Unpack[PostFields]) -> None:
        await _send(self.sync, lambda: self.sync.ask(title, **fields))

    async def resolve(self, group_key: str) -> None:
        await _send(self.sync, lambda: self.sync.resolve(group_key))

    def run(self, name: str, *, run_id: str | None = None, **fields: Unpack[RunFields]) -> AsyncRun:
        return AsyncRun(self.sync.run(name, run_id=run_id, **fields))

    async def emit(self, channel: str, message: str, **fields: Unpack[SignalFields]) -> None:
        await _send(self.sync, lambda: self.sync.emit(channel, message, **fields))

    async def listen(self, *channels: str, **options: Unpack[ListenOptions]) -> Surface:
        return await asyncio.to_thread(self.sync.listen, *channels, **options)

    async def ack(self, surface: Surface) -> None:
        await asyncio.to_thread(self.sync.ack, surface)

    async def flush(self, timeout: float = 10) -> bool:
        return await asyncio.to_thread(self.sync.flush, timeout)


class AsyncRun:
    """Comes from `AsyncClient.run`, for an `async with` block. It has the methods of `Run`."""

    def __init__(self, run: Run):
        self.sync = run
        self.run_id = run.run_id

    async def __aenter__(self) -> Self:
        await _send(self.sync.client, self.sync._start)
        self.sync._become_current()
        return self

    async def __aexit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self.sync._stop_being_current()
        await _send(self.sync.client, lambda: self.sync._end(error))

    async def post(self, title: str, **fields: Unpack[PostFields]) -> None:
        await _send(self.sync.client, lambda: self.sync.post(title, **fields))

    async def ask(self, title: str, **fields: Unpack[PostFields]) -> None:
        await _send(self.sync.client, lambda: self.sync.ask(title, **fields))

    async def resolve(self, group_key: str) -> None:
        await _send(self.sync.client, lambda: self.sync.resolve(group_key))

    async def report(
        self, state: Literal["working", "waiting"] | None = None, **fields: Unpack[RunFields]
    ) -> None:
        await _send(self.sync.client, lambda: self.sync.report(state, **fields))
