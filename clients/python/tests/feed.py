"""Reads what one agent has told the server."""

import json
import os
import subprocess
import sys
import textwrap
import time
import uuid
from pathlib import Path
from urllib.request import Request, urlopen

import agent_center_client as ac

SERVER = os.environ["TEST_SERVER_URL"]
ROOT = Path(__file__).parents[3]


def api(path, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    request = Request(f"{SERVER}/api/v1{path}", data, {"content-type": "application/json"}, method=method)
    with urlopen(request) as reply:
        return json.load(reply)


def eventually(read):
    """Returns what `read` gives, once that is true."""
    deadline = time.monotonic() + 30
    while not (value := read()):
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.05)
    return value


def start_python(code, *args):
    paths = [ROOT / "clients/python/src", ROOT / "clients/python/tests"]
    return subprocess.Popen(
        [sys.executable, "-c", "import agent_center_client as ac\n" + textwrap.dedent(code), *args],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths))},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def run_python(code, *args, status=0):
    """Runs the code in another process, and returns what it wrote to stderr."""
    process = start_python(code, *args)
    _, errors = process.communicate(timeout=60)
    assert process.returncode == status, errors
    return errors


class Feed:
    def __init__(self):
        self.name = self.channel = f"python-{uuid.uuid4().hex[:12]}"
        grants = {"listen": [self.channel], "emit": [self.channel]}
        self.token = api("/agents", {"name": self.name, "fleet": self.name, **grants})["token"]

    def cards(self, query=""):
        return self._read(f"/notifications?agent={self.name}&limit=200&{query}")["items"]

    def asks(self):
        return sorted(card["title"] for card in self.cards("category=attention"))

    def runs(self):
        return self._read(f"/runs?agent={self.name}")["items"]

    def run(self):
        [run] = self.runs()
        return run

    def steps(self):
        """Each post's title, each state, and "ended" for each ask's end."""
        steps = api(f"/runs/{self.run()['id']}")["steps"]
        return [
            "ended" if each["kind"] == "ask_ended" else each.get("title", each.get("state")) for each in steps
        ]

    def events(self, count):
        """Oldest first, once there are that many."""
        ac.Client().flush(30)
        path = f"/signals?channels={self.channel}"
        return eventually(lambda: len(items := api(path)["items"]) >= count and items)[::-1]

    def _read(self, path):
        ac.Client().flush(30)
        # An agent's messages are applied in order, so once this one is, all the earlier ones are.
        ac.Client(SERVER, self.token, strict=True).resolve("nothing")
        return api(path)
