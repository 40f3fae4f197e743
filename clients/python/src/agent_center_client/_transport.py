"""One attempt at one request."""

import functools
import json
import os
import random
import re
import ssl
import time
from dataclasses import dataclass, field
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib import request

from ._errors import AgentCenterError, ProblemError, UnreachableError, allow_warning
from ._fork_guard import delaying_forks
from ._json import encode

DEFAULT_URL = "http://127.0.0.1:8765"
_ADDRESS = re.compile(r"https?://[^\s/@]+(/\S*)?", re.IGNORECASE)
_LOOPBACK = re.compile(r"https?://(localhost|127(\.\d+){3}|\[::1\])(:|/|$)", re.IGNORECASE)


def variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _unquoted(pasted: str) -> str:
    """Trims a value, and takes off the quotes that `docker run --env-file` leaves around it."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", pasted.lstrip("\ufeff").strip()).strip()


def backoff(earlier_failures: int) -> float:
    """Has jitter, so that the clients of a restarted server do not all return at once."""
    return min(5, 0.25 * 2.0 ** min(earlier_failures, 5)) * random.SystemRandom().uniform(0.5, 1)


@dataclass(frozen=True)
class Reply:
    body: Any
    retry_after: float


@dataclass(frozen=True)
class Transport:
    url: str
    token: str | None = field(repr=False)
    token_file: str | None
    timeout: float
    is_configured: bool

    @classmethod
    def of(cls, url: str | None, token: str | None, timeout: float) -> "Transport":
        token_file = None
        # An address that the caller gave never gets the environment's token, which may be another server's.
        if url is None:
            url = variable("AGENT_CENTER_URL")
            if token is None:
                token, token_file = variable("AGENT_CENTER_TOKEN"), variable("AGENT_CENTER_TOKEN_FILE")
        address = _unquoted(str(url or DEFAULT_URL)).rstrip("/")
        return cls(address, token, token_file, timeout, is_configured=bool(url or token or token_file))

    def call(self, path: str, body: object = None, headers: dict[str, str] | None = None) -> Reply:
        """POSTs the body, or GETs if there is none. It raises nothing but an `AgentCenterError`."""
        if re.match("[^/]*//[^/]*@", self.url):
            raise AgentCenterError("Take the user name and password out of Agent Center's address.")
        if not _ADDRESS.fullmatch(self.url):
            raise AgentCenterError(f"Give Agent Center's address in full, such as {DEFAULT_URL}.")
        token = re.sub(r"(?i)^bearer\s+", "", _unquoted(self._token()))
        # This is checked here because urllib's own error would quote the token.
        if not re.fullmatch("[!-~]*", token):
            raise AgentCenterError("The token has a space or another stray character in it. Copy it again.")
        authorization = {"authorization": f"Bearer {token}"} if token else {}
        reply = self._exchange(path, body, authorization | (headers or {}))
        allow_warning(self.url)
        return reply

    def _token(self) -> str:
        """Is never cached, since a file's token is rotated and a restart replaces the local agent's."""
        if self.token_file:
            try:
                return Path(self.token_file).read_text("utf-8")
            except (OSError, ValueError) as error:
                raise UnreachableError(f"AGENT_CENTER_TOKEN_FILE cannot be read ({error}).") from error
        if self.token:
            return self.token
        try:
            return str(self._exchange("/api/v1/local-agent", {}, {}).body["token"])
        except ProblemError as error:
            if error.status not in (401, 403):
                raise
            raise ProblemError("This server needs an agent's token. Set AGENT_CENTER_TOKEN.", 401) from None

    def _exchange(self, path: str, body: object, headers: dict[str, str]) -> Reply:
        headers = {"content-type": "application/json", "user-agent": "agent-center-python", **headers}
        try:
            sent = request.Request(self.url + path, None if body is None else encode(body), headers)
            with (
                delaying_forks(lambda: _opener(self.url)) as opener,
                opener.open(sent, timeout=self.timeout) as response,
            ):
                return self._reply_of(response.status, response.headers, response.read())
        except (OSError, HTTPException, ValueError) as error:
            raise self.unreachable(getattr(error, "reason", error)) from error

    def _reply_of(self, status: int, headers: Message, content: bytes) -> Reply:
        content_type, retry_after = headers.get_content_type(), _retry_after(headers)
        if content_type == "application/problem+json":
            raise problem_of(status, json.loads(content), retry_after)
        if status == 204 or (status < 300 and content_type == "application/json"):
            return Reply(json.loads(content or "{}"), retry_after)
        location = headers.get("location")
        reason = f"it redirects to {location}" if location else f"something else answered {status}"
        raise self.unreachable(reason, status, retry_after)

    def unreachable(
        self, reason: object, status: int | None = None, retry_after: float = 0
    ) -> UnreachableError:
        hint = "" if self.is_configured else " Start it, or set AGENT_CENTER_URL and AGENT_CENTER_TOKEN."
        message = f"Agent Center cannot be reached at {self.url} ({reason}).{hint}"
        return UnreachableError(message, status, retry_after)


def problem_of(status: int, problem: dict[str, Any], retry_after: float) -> ProblemError:
    """Reads the server's refusal of a request, or of one item in a batch."""
    errors = problem.get("errors", [])
    faults = " ".join(f"{error['loc']}: {error['msg']}".removeprefix("item: ") for error in errors)
    message = f"Agent Center answered {status}. {faults or problem.get('detail', '')}".strip()
    fields = [error["loc"].partition(".")[0] for error in errors]
    return ProblemError(message, status, fields, retry_after)


def _retry_after(headers: Message) -> float:
    """The header holds seconds or, from some proxies, a date."""
    value = headers.get("retry-after", "").strip()
    if value.isdecimal():
        return float(value)
    date = parsedate_tz(value)
    return max(0, mktime_tz(date) - time.time()) if date else 0


@functools.cache
def _opener(url: str) -> request.OpenerDirector:
    """Follows no redirect, which would turn a post into a GET whose 200 would pass for success."""
    opener = request.OpenerDirector()
    opener.add_handler(request.ProxyHandler({} if _LOOPBACK.match(url) else request.getproxies_environment()))
    opener.add_handler(request.HTTPHandler())
    if url.lower().startswith("https"):
        opener.add_handler(request.HTTPSHandler(context=ssl.create_default_context()))
    opener.add_handler(request.UnknownHandler())
    return opener
