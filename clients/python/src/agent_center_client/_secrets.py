"""Hides the secrets that only their names give away. The server knows the others by their shapes."""

import re

_NAME = r"""(?: pass(?:word|wd|phrase) | pwd | secret | token | credentials? | cookie | authorization
    | (?:api|access|private|secret)[_-]?key )"""
_SIGN = r"""(?: \\?["'] )? [ \t]{0,40} (?: => | [:=] ) [ \t]{0,40}"""
_VALUE = r"""(?: \\"[^"]*\\" | b?"(?:[^"\\\n]|\\.)*" | b?'(?:[^'\\\n]|\\.)*' | [^\s"'&,;]+ )"""

# Each pattern's group is kept, and the rest is hidden.
_SECRETS = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        r"( ://[^\s:/@]{0,200}: ) [^\s/]{1,500} (?=@)",
        rf"( authorization {_SIGN} [a-z]{{3,10}}[ ] | {_NAME} {_SIGN} ) {_VALUE}",
        # A flag's value is the next word of a command, or the next item of a list of arguments.
        rf"""( --[a-z-]{{0,30}} {_NAME} (?: ["'], )? [ ] ) (?! ["']?- ) {_VALUE}""",
        r"( \bbearer[ ] ) [\w.~+/=-]{16,}",
    )
]


def redacted(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(r"\1[redacted]", text)
    return text
