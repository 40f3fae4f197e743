"""Connects a LangGraph graph: a thread is a run, and an `interrupt()` is an ask that resuming resolves."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing, contextmanager
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.pregel import Pregel
from langgraph.types import StateSnapshot

from ._client import Client
from ._errors import warn_once
from ._graph_run import GraphRun

__all__ = ["connect"]

_Graph = TypeVar("_Graph", bound=Pregel[Any, Any, Any, Any])
_END = object()


def connect(
    graph: _Graph, *, client: Client | None = None, name: str | None = None, link: str | None = None
) -> _Graph:
    """Connects a compiled graph or an entrypoint, and returns it. Its subgraphs need no connecting.

    Args:
        client: One that reads the environment, if left out.
        name: What its runs are called. It is the graph's name if left out.
        link: Where a person answers. `{run_id}` in it stands for the thread's id.
    """
    # Every way to call a graph ends in `stream` or `astream`, and `with_config` keeps the class. A callback
    # in the graph's config would not do, since the callbacks of a call replace it.
    plain = getattr(graph, "_plain_class", type(graph))
    settings = {"_plain_class": plain, "_client": client or Client(), "_run_name": name, "_link": link}
    graph.__class__ = type(plain.__name__, (_Connected, plain), settings)
    return graph


class _Connected(Pregel[Any, Any, Any, Any]):
    _client: Client
    _run_name: str | None
    _link: str | None

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        if _is_subgraph(config):
            yield from super().stream(input, config, **options)
            return
        run, thread = self._run_of(config)
        run.continues(input, self._paused_state(thread))
        run.goes_back_to(self._state(thread and self._named_checkpoint(config)))
        chunks: Any = super().stream(input, self._with_callback(config, run), **options)
        with run.under_way(), closing(chunks):
            while True:
                # The caller's own code, between two chunks, is no part of the run.
                with run.as_current():
                    chunk = next(chunks, _END)
                if chunk is _END or _is_breakpoint(chunk):
                    run.comes_to_rest(self._state(thread))
                if chunk is _END:
                    return
                yield chunk

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        chunks: Any
        if _is_subgraph(config):
            chunks = super().astream(input, config, **options)
            async with aclosing(chunks):
                async for chunk in chunks:
                    yield chunk
            return
        run, thread = self._run_of(config)
        run.continues(input, await self._apaused_state(thread))
        run.goes_back_to(await self._astate(thread and self._named_checkpoint(config)))
        chunks = super().astream(input, self._with_callback(config, run), **options)
        with run.under_way():
            async with aclosing(chunks):
                while True:
                    with run.as_current():
                        chunk = await anext(chunks, _END)
                    if chunk is _END or _is_breakpoint(chunk):
                        run.comes_to_rest(await self._astate(thread))
                    if chunk is _END:
                        return
                    yield chunk

    def _config_of(self, config: RunnableConfig | None) -> RunnableConfig:
        # An empty config takes in that of the chain around the call, which may name the thread.
        return merge_configs(self.config or {}, config)

    def _run_of(self, config: RunnableConfig | None) -> tuple[GraphRun, RunnableConfig | None]:
        """The run, and the config of its thread's latest checkpoint if it keeps any."""
        merged = self._config_of(config)
        given = merged.get("configurable", {})
        name = self._run_name or merged.get("run_name") or self.get_name()
        run = GraphRun(self._client, name, given.get("thread_id"), self._link)
        latest = {key: value for key, value in given.items() if not key.startswith("checkpoint_")}
        is_kept = "thread_id" in given and given.get("__pregel_checkpointer", self.checkpointer)
        return run, {"configurable": latest} if is_kept else None

    def _named_checkpoint(self, config: RunnableConfig | None) -> RunnableConfig | None:
        given = self._config_of(config).get("configurable", {})
        return {"configurable": given} if given.get("checkpoint_id") else None

    def _with_callback(self, config: RunnableConfig | None, run: GraphRun) -> RunnableConfig:
        """Adds to the callbacks that LangGraph would have chosen."""
        candidates = (config or {}, self.config or {}, ensure_config())
        theirs = next((each["callbacks"] for each in candidates if each.get("callbacks")), None)
        merged = merge_configs({"callbacks": theirs}, {"callbacks": [run.callback]})
        return {**(config or {}), "callbacks": merged["callbacks"]}

    def _state(self, config: RunnableConfig | None) -> StateSnapshot | None:
        with _warning_of_errors():
            return self.get_state(config) if config else None
        return None

    async def _astate(self, config: RunnableConfig | None) -> StateSnapshot | None:
        with _warning_of_errors():
            return await self.aget_state(config) if config else None
        return None

    def _paused_state(self, config: RunnableConfig | None) -> StateSnapshot | None:
        state = self._state(config)
        while state and _is_edit(state):
            state = self._state(state.parent_config)
        return state

    async def _apaused_state(self, config: RunnableConfig | None) -> StateSnapshot | None:
        state = await self._astate(config)
        while state and _is_edit(state):
            state = await self._astate(state.parent_config)
        return state


def _is_subgraph(config: RunnableConfig | None) -> bool:
    return "__pregel_task_id" in ensure_config(config).get("configurable", {})


def _is_edit(state: StateSnapshot) -> bool:
    """`update_state` makes a checkpoint that has forgotten the interrupts of the one before."""
    return (state.metadata or {}).get("source") in ("update", "fork") and not state.interrupts


def _is_breakpoint(chunk: Any) -> bool:
    """A caller may stop reading at this chunk, and never reach the stream's end."""
    if isinstance(chunk, tuple) and chunk:
        chunk = chunk[-1]
    if isinstance(chunk, dict) and isinstance(chunk.get("type"), str):
        chunk = chunk.get("data")
    return isinstance(chunk, dict) and chunk.get("__interrupt__") == ()


@contextmanager
def _warning_of_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn_once(f"A thread's state could not be read, so its asks may be out of date: {error!r}")
