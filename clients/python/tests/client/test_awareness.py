import asyncio
import logging
from types import SimpleNamespace

import pytest

import agent_center_client as ac
from agent_center_client._secrets import redacted
from feed import api

BLOCK = {"role": "user", "content": '<awareness slot="agent-center:awareness">new</awareness>'}
STALE = {"role": "user", "content": [{"text": '<awareness slot="agent-center:awareness"/>'}]}
QUESTION = {"role": "user", "content": "What is up?"}
TOOL_RESULT = {"role": "tool", "content": BLOCK["content"]}
ANTHROPIC_RESULT = {"role": "user", "content": [{"type": "tool_result", "content": "7"}]}
LANGCHAIN_QUESTION = SimpleNamespace(type="human", content="What is up?")


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        ([], [BLOCK]),
        ([STALE, QUESTION], [BLOCK, QUESTION]),
        ([LANGCHAIN_QUESTION], [BLOCK, LANGCHAIN_QUESTION]),
        ([QUESTION, TOOL_RESULT], [QUESTION, TOOL_RESULT, BLOCK]),
        ([QUESTION, ANTHROPIC_RESULT], [QUESTION, ANTHROPIC_RESULT, BLOCK]),
    ],
)
def test_injects_one_block_and_never_between_a_call_and_its_result(messages, expected):
    assert ac.inject_awareness(messages, BLOCK["content"]) == expected
    assert BLOCK not in ac.inject_awareness(expected, ac.Surface())


def test_hears_what_was_emitted_until_it_is_acknowledged(feed, monkeypatch):
    monkeypatch.setattr(ac._awareness, "_LONGEST_WAIT", 30)
    client = ac.Client()
    client.emit(feed.channel, "Pool exhausted", kind="db.error", severity="high")
    client.emit(feed.channel, "paused", type="state", kind="release")
    feed.events(2)

    surface = asyncio.run(ac.AsyncClient().listen(feed.channel, new_only=True, window="2h"))
    assert "Pool exhausted" in surface.text
    assert surface.shown == 2
    client.ack(surface)
    assert not client.listen(feed.channel, new_only=True)


def test_log_records_become_events_less_their_secrets(feed):
    log = logging.Logger("shop")
    log.addHandler(ac.LogHandler(feed.channel))
    log.info("Connected to %s with password=%s", "redis://:hunter2@cache", "hunter2")
    log.warning("x" * 5000)
    try:
        raise OSError("No pool")
    except OSError:
        log.exception("Checkout failed", extra={"kind": "db.error"})

    info, long, error = feed.events(3)
    assert info["message"] == "Connected to redis://:[redacted]@cache with password=[redacted]"
    assert (info["severity"], info["source"], len(long["message"])) == ("low", "shop", 2000)
    assert (error["severity"], error["kind"]) == ("high", "db.error")
    assert api(f"/signals/{error['id']}")["payload"]["traceback"].endswith("OSError: No pool\n")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Authorization: Token hunter2", "Authorization: Token [redacted]"),
        ("Sent Bearer hunter2hunter2hunter2", "Sent Bearer [redacted]"),
        (r'"{\"api_key\": \"hunter2\"}"', r'"{\"api_key\": [redacted]}"'),
        (r'{"password": "a\"hunter2", "n": 1}', '{"password": [redacted], "n": 1}'),
        ("secret=b'hunter2'", "secret=[redacted]"),
        ("deploy --db-password hunter2 --token --dry", "deploy --db-password [redacted] --token --dry"),
        ("Command '['deploy', '--token', 'hunter2']'", "Command '['deploy', '--token', [redacted]]'"),
        ("max_tokens=5, the token expired", "max_tokens=5, the token expired"),
    ],
)
def test_hides_what_is_named_as_a_secret(line, expected):
    assert redacted(line) == expected


def test_a_signal_for_a_channel_that_is_not_granted_is_not_sent_again(proxy, caplog):
    ac.Client().emit("elsewhere", "Pool exhausted")

    assert not ac.Client().flush(30)
    assert len(proxy.arrivals) == 1
    assert "no emit grant" in caplog.text
