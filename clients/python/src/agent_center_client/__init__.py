"""Tells Agent Center what an agent does, and what it waits on a person for.

import agent_center_client as ac

with ac.Client().run("nightly") as run:
    run.ask("Which ledger should I use?", group_key="ledger")
"""

from ._async_client import AsyncClient, AsyncRun
from ._awareness import Surface, inject_awareness
from ._client import Client
from ._errors import AgentCenterError, ProblemError, UnreachableError
from ._log_handler import LogHandler
from ._run import Run

__all__ = [
    "AgentCenterError",
    "AsyncClient",
    "AsyncRun",
    "Client",
    "LogHandler",
    "ProblemError",
    "Run",
    "Surface",
    "UnreachableError",
    "inject_awareness",
]
