"""One call of a LangGraph graph. What its thread asked before is read from the checkpoint, not remembered."""

import json
import threading
from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult
from langgraph.errors import GraphInterrupt
from langgraph.types import Command, Interrupt, StateSnapshot

from ._client import Client
from ._framework_run import FrameworkRun
from ._json import jsonable
from ._secrets import redacted
from ._text import LONGEST_LINES, fenced, first_line

_QUESTION_FIELDS = ("question", "title", "message", "prompt", "instruction", "description")


class GraphRun(FrameworkRun):
    def __init__(self, client: Client, name: str, thread_id: str | None, link: str | None):
        super().__init__(client, name, thread_id, link)
        self._breakpoint_key = f"breakpoint/{self.run_id}"
        # Parallel nodes call back from threads of their own.
        self._lock = threading.Lock()
        self._tokens = (0, 0)
        # Each holds the group keys of asks from earlier calls.
        self._earlier: set[str] = set()
        self._answered: set[str] = set()
        self._passed_over: set[str] = set()

    @property
    def callback(self) -> BaseCallbackHandler:
        return _Callback(self)

    def continues(self, input: object, state: StateSnapshot | None) -> None:
        """Works out which of the thread's asks this input answers."""
        if state is None:
            return
        if isinstance(state.values, Mapping) and isinstance(messages := state.values.get("messages"), list):
            self.add_usage(messages)
        self._earlier = {self._key_of(each.id) for each in state.interrupts}
        resume = input.resume if isinstance(input, Command) else None
        named = self._earlier & set(map(self._key_of, resume)) if isinstance(resume, dict) else set()
        is_new_input = input is not None and not isinstance(input, Command)
        if named:
            self._answered, self._passed_over = named, self._earlier - named
        elif is_new_input or (resume is not None and len(self._earlier) == 1):
            self._answered = set(self._earlier)
        if state.next and not state.interrupts:
            self._answered.add(self._breakpoint_key)

    def goes_back_to(self, state: StateSnapshot | None) -> None:
        """A call that names an earlier checkpoint may answer what a replay from there has asked."""
        if state:
            self._earlier |= {self._key_of(each.id) for each in state.interrupts}

    def starts_node(self, node: str | None) -> None:
        """Only now is it certain that LangGraph has accepted the input."""
        self._resolve_all(self._answered)
        if node and not node.startswith("__"):
            self._note(detail=node)

    def is_interrupted(self, interrupt: Interrupt) -> None:
        key = self._key_of(interrupt.id)
        with self._lock:
            self.is_paused = True
            self._earlier.discard(key)
            # An interrupt that was not answered is raised again on each resume, and its card is still open.
            is_open = key in self._passed_over
            self._passed_over.add(key)
        if not is_open:
            title, body = _question_of(interrupt.value)
            title = title or f"{self.name} is waiting for input"
            self.ask(title, body=body, group_key=key, metadata=self._ids(interrupt_id=interrupt.id))

    def comes_to_rest(self, state: StateSnapshot | None) -> None:
        """The graph has finished or paused, so whatever it did not ask again is settled."""
        self._resolve_all(self._answered | self._earlier)
        if state and state.next and not self.is_paused:
            self.is_paused = True
            title = f"{self.name} is paused before {', '.join(state.next)}"
            self.ask(title, group_key=self._breakpoint_key, metadata=self._ids())

    def add_usage(self, messages: Iterable[object]) -> None:
        with self._lock:
            for usage in filter(None, (getattr(message, "usage_metadata", None) for message in messages)):
                read, written = self._tokens
                self._tokens = (read + usage.get("input_tokens", 0), written + usage.get("output_tokens", 0))
            self.count_tokens(*self._tokens)

    def _resolve_all(self, keys: set[str]) -> None:
        with self._lock:
            for key in sorted(keys):
                self.resolve(key)
                self._earlier.discard(key)
                self._answered.discard(key)
                self._passed_over.discard(key)

    def _key_of(self, interrupt_id: object) -> str:
        # A copy of a thread has the same interrupts as its original.
        return f"interrupt/{self.run_id}/{interrupt_id}"

    def _ids(self, **more: str) -> dict[str, str]:
        """What a program needs to resume the thread."""
        return {"thread_id": self.run_id, **more} if self._can_resume else more


class _Callback(BaseCallbackHandler):
    run_inline = True

    def __init__(self, run: GraphRun):
        self._run = run
        self._graph_id: UUID | None = None
        self.raise_error = run.client.strict

    def on_chain_start(
        self, serialized: Any, inputs: Any, *, run_id: UUID, parent_run_id: UUID | None = None, **more: Any
    ) -> None:
        if self._graph_id is None:
            self._graph_id = run_id
        elif parent_run_id == self._graph_id:
            self._run.starts_node(more.get("name"))

    def on_chain_error(self, error: BaseException, *, parent_run_id: UUID | None = None, **_: Any) -> None:
        # An interrupt pauses the graph only if it gets as far as one of the graph's own nodes.
        if isinstance(error, GraphInterrupt) and parent_run_id == self._graph_id:
            for interrupt in error.args[0]:
                self._run.is_interrupted(interrupt)

    def on_llm_end(self, response: LLMResult, **_: Any) -> None:
        # Each of a prompt's choices repeats the usage of them all.
        self._run.add_usage(
            getattr(choices[0], "message", None) for choices in response.generations if choices
        )


def _question_of(value: object) -> tuple[str, str]:
    """The title and the body for the value that was given to `interrupt()`."""
    rest = jsonable(value)
    question = ""
    if isinstance(rest, str):
        question, rest = rest, None
    elif isinstance(rest, dict):
        field = next((name for name in _QUESTION_FIELDS if isinstance(rest.get(name), str)), None)
        question = rest.pop(field) if field else _approval_of(rest.get("action_requests"))
    title = first_line(question)
    is_whole = title == question.strip() and len(title) <= LONGEST_LINES["title"]
    details = "" if rest in (None, {}) else fenced(redacted(json.dumps(rest, indent=2, ensure_ascii=False)))
    return title, f"{'' if is_whole else question}\n\n{details}".strip()


def _approval_of(requests: object) -> str:
    """LangChain's human-in-the-loop middleware lists the tool calls that it wants approved."""
    if not isinstance(requests, list):
        return ""
    names = [str(each["name"]) for each in requests if isinstance(each, dict) and "name" in each]
    return f"Approve {', '.join(names)}?" if names else ""
