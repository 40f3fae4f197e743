"""One thread that reports every run under way, so that a live run is never lost and a killed one is."""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from ._run import Run

_TICK = 0.25


class Heartbeats:
    _is_beating: bool

    def __init__(self) -> None:
        self._start_afresh()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._start_afresh)

    def add(self, run: Run) -> None:
        """It takes over from an earlier run with its id, such as a stream that was left open."""
        with self._lock:
            self._runs[run._identity] = run
            was_beating, self._is_beating = self._is_beating, True
        if not was_beating:
            # Python starts no thread once it is exiting.
            with suppress(RuntimeError):
                threading.Thread(target=self._beat, name="agent-center-heartbeats", daemon=True).start()

    def remove(self, run: Run) -> bool:
        """Says whether the run was still this process's to report."""
        with self._lock:
            return self._runs.get(run._identity) is run and self._runs.pop(run._identity) is run

    def runs(self) -> list[Run]:
        with self._lock:
            return list(self._runs.values())

    def _start_afresh(self) -> None:
        """A forked child must neither end its parent's runs nor keep them alive."""
        self._lock = threading.RLock()
        self._runs: WeakValueDictionary[object, Run] = WeakValueDictionary()
        self._is_beating = False

    def _beat(self) -> None:
        while self._report_due_runs():
            time.sleep(_TICK)

    def _report_due_runs(self) -> bool:
        with self._lock:
            runs = self.runs()
            self._is_beating = bool(runs)
        for run in runs:
            run._report_if_due()
        return bool(runs)


heartbeats = Heartbeats()
