"""These tests need a real server in open mode at TEST_SERVER_URL. `npm test` starts one."""

import socket

import pytest

from agent_center_client import _errors
from faulty_proxy import FaultyProxy
from feed import SERVER, Feed


@pytest.fixture(autouse=True)
def feed(monkeypatch):
    """A new agent, whose address and token are in the environment."""
    feed = Feed()
    monkeypatch.setenv("AGENT_CENTER_URL", SERVER)
    monkeypatch.setenv("AGENT_CENTER_TOKEN", feed.token)
    monkeypatch.setattr(_errors, "_warned", set())
    return feed


@pytest.fixture
def proxy(monkeypatch, feed):
    """Stands between the client and the server."""
    with FaultyProxy() as proxy:
        monkeypatch.setenv("AGENT_CENTER_URL", proxy.url)
        yield proxy


@pytest.fixture
def closed_port():
    """The socket, which refuses connections until it listens, and its address."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held, f"http://127.0.0.1:{held.getsockname()[1]}"
