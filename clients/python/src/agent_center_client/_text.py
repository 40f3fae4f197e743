"""Makes text fit the server's limits. It cuts exactly as the TypeScript SDK does."""

import hashlib
import re

LONGEST_LINES = {
    "title": 300,
    "blocked_on": 200,
    "name": 200,
    "detail": 300,
    "folder": 200,
    "branch": 200,
    "terminal": 200,
    "message": 2000,
    "source": 200,
}
_LONGEST_KEY = 200
_LONGEST_BODY = 4000
_BODY_START = 1000
_GAP = "\n[…]\n"

# How far a cut moves to fall between lines or words. The server would not recognise half of a secret.
_SLACK = 200
# The rest of a private key whose first line was cut out. JSON escapes its line breaks.
_KEY_END = re.compile(r"\A[A-Za-z0-9+/=\\\r\n]*(?=-----END )")
# An Authorization header that a cut splits. The server knows the credential only by the name before it.
_HEADER_START = re.compile(r"authorization[^\w\n]*(?:[\w-]+ [^\w\n]*)?\Z", re.ASCII | re.IGNORECASE)
_HEADER_END = re.compile(r"\A[^\w\n]{0,4}(?:[\w-]{1,20} )?[\w.~+/=-]*", re.ASCII)


def text_of(value: object) -> str:
    try:
        return str(value)
    except Exception:
        return f"<{type(value).__name__}>"


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0].strip()


def _after_break(text: str) -> str:
    """The text after the first line break near its start, or else after the first space there."""
    near = text[: min(_SLACK, len(text) // 2)]
    return text[near.find("\n" if "\n" in near else " ") + 1 :]


def _start_of(text: str, length: int) -> str:
    return _after_break(text[:length][::-1])[::-1]


def _end_of(text: str, length: int) -> str:
    end = _after_break(text[-length:])
    before = text[: -len(end)][-_SLACK:]
    return (_HEADER_END if _HEADER_START.search(before) else _KEY_END).sub("", end)


def shorten_line(line: str, longest: int) -> str:
    text = line.strip()
    return text if len(text) <= longest else _start_of(text, longest - 1) + "…"


def shorten_body(body: str) -> str:
    """Cuts out the middle, since a traceback names its error at the end."""
    if len(body) <= _LONGEST_BODY:
        return body
    return _start_of(body, _BODY_START) + _GAP + _end_of(body, _LONGEST_BODY - _BODY_START - len(_GAP))


def shorten_key(key: str) -> str:
    """A long key ends in a hash of the whole, so that it stays apart from others and still resolves."""
    key = key.strip()
    if len(key) <= _LONGEST_KEY:
        return key
    digest = hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest()[:32]
    return shorten_line(key, _LONGEST_KEY - len(digest)) + digest


def fenced(text: str) -> str:
    """Wraps text in a code fence that is longer than any row of backticks inside it."""
    text = re.sub("`{21,}", "`" * 20, text.rstrip())
    fence = "`" * max([3, *(len(row) + 1 for row in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"
