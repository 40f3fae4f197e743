"""Connects the OpenAI Agents SDK: each run of its `Runner` is a run, and each tool approval is an ask."""

import asyncio
from collections.abc import Callable
from typing import Any

from agents import (
    Agent,
    InputGuardrailTripwireTriggered,
    MaxTurnsExceeded,
    ModelResponse,
    RunConfig,
    RunContextWrapper,
    RunResult,
    RunResultStreaming,
    RunState,
    ToolApprovalItem,
)
from agents.lifecycle import RunHooksBase
from agents.run import AgentRunner, get_default_agent_runner, set_default_agent_runner
from agents.tracing.traces import TraceState

from ._client import Client
from ._framework_run import FrameworkRun
from ._run import current_run
from ._secrets import redacted
from ._text import fenced

__all__ = ["connect"]

_RUN_ID = "agent_center_run_id"


def connect(
    *, client: Client | None = None, name: str | None = None, link: str | None = None, arguments: bool = True
) -> None:
    """Connects every later call of `Runner.run`, `run_sync` and `run_streamed`, with tracing on or off.

    Args:
        client: One that reads the environment, if left out.
        name: What the runs are called. It is the workflow's name, or else the first agent's, if left out.
        link: Where a person approves. `{run_id}` in it stands for the run's id.
        arguments: Whether an ask shows the arguments of the call that it wants approved.
    """
    set_default_agent_runner(_Runner(get_default_agent_runner(), client or Client(), name, link, arguments))


class _Runner(AgentRunner):
    """Stands in front of the SDK's runner, since hooks tell of neither approvals nor errors."""

    def __init__(
        self, inner: AgentRunner, client: Client, name: str | None, link: str | None, arguments: bool
    ):
        self._inner: AgentRunner = inner._inner if isinstance(inner, _Runner) else inner
        self._client, self._name, self._link, self._shows_arguments = client, name, link, arguments

    async def run(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        if outer := _outer_run():
            outer.resolve_decided(input)
            result = await self._inner.run(starting_agent, input, **options)
            outer.ask_approvals(result)
            return result
        run = self._run_of(starting_agent, input, options)
        with run.under_way(), run.as_current():
            run.resolve_decided(input)
            result = await self._inner.run(starting_agent, input, **run.with_hooks(options))
            run.comes_to_rest(result)
            return result

    def run_streamed(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResultStreaming:
        if outer := _outer_run():
            outer.resolve_decided(input)
            result = self._inner.run_streamed(starting_agent, input, **options)
            _when_done(result, lambda _: outer.ask_approvals(result))
            return result
        run = self._run_of(starting_agent, input, options)
        with run.as_current():
            result = self._inner.run_streamed(starting_agent, input, **run.with_hooks(options))
        run._start()
        run.resolve_decided(input)
        _when_done(result, lambda task: run.ends_stream(task, result))
        return result

    def _run_of(self, agent: Agent[Any], input: object, options: dict[str, Any]) -> "_AgentsRun":
        workflow = getattr(options.get("run_config"), "workflow_name", RunConfig.workflow_name)
        name = self._name or (agent.name if workflow == RunConfig.workflow_name else workflow)
        state = input if isinstance(input, RunState) else None
        return _AgentsRun(self._client, name, self._link, state, self._shows_arguments)


def _outer_run() -> "_AgentsRun | None":
    """An agent that serves as another's tool or guardrail is part of that one's run."""
    outer = current_run.get()
    return outer if isinstance(outer, _AgentsRun) and outer._is_under_way else None


def _when_done(result: RunResultStreaming, callback: Callable[[asyncio.Task[Any]], None]) -> None:
    # The SDK works in this task whether or not anyone reads the events.
    if result.run_loop_task:
        result.run_loop_task.add_done_callback(callback)


class _AgentsRun(FrameworkRun):
    def __init__(
        self, client: Client, name: str, link: str | None, state: RunState[Any] | None, shows_arguments: bool
    ):
        # The SDK's private fields may go in a later version, which must not crash the agent.
        trace = getattr(state, "_trace_state", None)
        super().__init__(client, name, trace.extra.get(_RUN_ID) if trace else None, link)
        self._shows_arguments = shows_arguments
        self._open_asks = set(map(self._key_of, state.get_interruptions() if state else []))

    def with_hooks(self, options: dict[str, Any]) -> dict[str, Any]:
        theirs = options.get("hooks") or RunHooksBase()
        # Hooks of the wrong kind are left for the SDK to refuse.
        return {**options, "hooks": _Hooks(self, theirs)} if isinstance(theirs, RunHooksBase) else options

    def resolve_decided(self, input: object) -> None:
        if isinstance(input, RunState) and (context := getattr(input, "_context", None)):
            self._resolve_all(
                {
                    self._key_of(item)
                    for item in input.get_interruptions()
                    if context.get_approval_status(item.name or "", item.call_id or "") is not None
                }
            )

    def ask_approvals(self, result: RunResult | RunResultStreaming) -> None:
        for item in result.interruptions:
            if (key := self._key_of(item)) not in self._open_asks:
                self._open_asks.add(key)
                self._ask_approval(key, item)

    def comes_to_rest(self, result: RunResult | RunResultStreaming) -> None:
        self.count_usage(result.context_wrapper)
        self._resolve_all(self._open_asks - set(map(self._key_of, result.interruptions)))
        self.ask_approvals(result)
        if result.interruptions:
            self.is_paused = True
            # This is the one part of a serialised RunState that keeps a field which the SDK does not know.
            result._trace_state = getattr(result, "_trace_state", None) or TraceState()
            result._trace_state.extra[_RUN_ID] = self.run_id

    def ends_stream(self, task: asyncio.Task[Any], result: RunResultStreaming) -> None:
        error = _error_of(task, result)
        if error is None:
            self.comes_to_rest(result)
        self._end(error)

    def count_usage(self, context: RunContextWrapper[Any]) -> None:
        self.count_tokens(context.usage.input_tokens, context.usage.output_tokens)

    def _resolve_all(self, keys: set[str]) -> None:
        for key in sorted(keys & self._open_asks):
            self._open_asks.discard(key)
            self.resolve(key)

    def _ask_approval(self, key: str, item: ToolApprovalItem) -> None:
        self.ask(
            f"May {item.agent.name} call {item.name or 'a tool'}?",
            type="approval.needed",
            body=fenced(redacted(item.arguments)) if self._shows_arguments and item.arguments else None,
            group_key=key,
            metadata={"call_id": item.call_id},
        )

    def _key_of(self, item: ToolApprovalItem) -> str:
        # Some models number their calls afresh in each conversation.
        return f"approval/{self.run_id}/{item.name}/{item.call_id}"


def _error_of(task: asyncio.Task[Any], result: RunResultStreaming) -> BaseException | None:
    """The SDK raises the first two only to whoever reads the events."""
    for guardrail in result.input_guardrail_results:
        if guardrail.output.tripwire_triggered:
            return InputGuardrailTripwireTriggered(guardrail)
    if result.current_turn > result.max_turns and result.final_output is None:
        return MaxTurnsExceeded(f"Max turns ({result.max_turns}) exceeded")
    return asyncio.CancelledError() if task.cancelled() else task.exception()


class _Hooks(RunHooksBase[Any, Any]):
    """Keeps the run's row current. The SDK takes one set of hooks, so the caller's are called from here."""

    def __init__(self, run: _AgentsRun, theirs: RunHooksBase[Any, Any]):
        self._run, self._theirs = run, theirs
        for name in vars(RunHooksBase).keys() - vars(_Hooks).keys():
            if name.startswith("on_"):
                setattr(self, name, getattr(theirs, name))

    async def on_handoff(self, context: RunContextWrapper[Any], from_agent: Any, to_agent: Any) -> None:
        self._run._note(detail=f"Handed off to {to_agent.name}")
        await self._theirs.on_handoff(context=context, from_agent=from_agent, to_agent=to_agent)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Any, response: ModelResponse) -> None:
        self._run.count_usage(context)
        await self._theirs.on_llm_end(context, agent, response)
