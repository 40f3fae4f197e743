"""What the runs of LangGraph and of the Agents SDK have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import quote

from ._client import Client
from ._run import Run, current_run


class FrameworkRun(Run):
    """One call into a framework. It may end by pausing, and go on later in another process."""

    def __init__(self, client: Client, name: str, run_id: str | None, link: str | None):
        super().__init__(client, name, run_id, {})
        self.is_paused = False
        if link:
            self._known["link"] = link.replace("{run_id}", quote(self.run_id, safe="", errors="replace"))

    @contextmanager
    def under_way(self) -> Iterator[None]:
        self._start()
        try:
            yield
        except BaseException as error:
            self._end(error)
            raise
        self._end(None)

    @contextmanager
    def as_current(self) -> Iterator[None]:
        """Makes what nodes and tools post into steps of this run."""
        outer = current_run.get()
        current_run.set(self)
        try:
            yield
        finally:
            current_run.set(outer)

    def count_tokens(self, input_tokens: int, output_tokens: int) -> None:
        if input_tokens or output_tokens:
            self._note(input_tokens=input_tokens, output_tokens=output_tokens)

    def _outcome_of(self, error: BaseException | None) -> tuple[str, str | None]:
        state, detail = super()._outcome_of(error)
        return ("waiting", None) if self.is_paused and state != "failed" else (state, detail)

    def _failure_key(self, error: BaseException | None) -> str:
        return f"{super()._failure_key(error)}/{type(error).__name__}"

    def _clear_failure(self) -> None:
        """Leaves the card, since one conversation's success says nothing about another's failure."""
