import threading

import pytest

import agent_center_client as ac
from agent_center_client import _message_queue, _sender, _transport
from agent_center_client._message import POSTS, RESOLVES, Importance, Message
from faulty_proxy import LOSE_REPLY
from feed import eventually


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(_sender, "backoff", lambda _: 0.01)


@pytest.mark.parametrize("strict", [False, True])
def test_a_retry_counts_once(feed, proxy, strict):
    client = ac.Client(strict=strict)
    proxy.faults = [LOSE_REPLY]
    client.post("Backup failed")
    assert [card["occurrences"] for card in feed.cards()] == [1]

    proxy.faults = [LOSE_REPLY]
    client.emit(feed.channel, "First")
    client.emit(feed.channel, "Last")
    client.flush(30)
    assert [event["message"] for event in feed.events(2)] == ["First", "Last"]


def test_waits_as_long_as_the_server_asks_even_when_flushed(feed, proxy):
    proxy.faults = [(503, {"retry-after": "1"})]
    ac.Client().ask("Which?")

    assert feed.asks() == ["Which?"]
    assert proxy.arrivals[1] - proxy.arrivals[0] >= 1


def test_an_outage_is_told_once_and_loses_nothing(feed, proxy, caplog, monkeypatch):
    monkeypatch.setattr(ac._awareness, "_LONGEST_WAIT", 30)
    proxy.is_down = True
    with ac.Client().run("nightly") as run:
        run.ask("First?", group_key="ledger")
        ac.Client().resolve("ledger")
        run.ask("Second?", group_key="ledger")
        assert not run.client.listen()
    eventually(lambda: len(proxy.arrivals) > 4)
    proxy.faults = [(301, {"location": "/elsewhere"}), (200, {"content-type": "application/json"})]
    proxy.is_down = False

    assert feed.asks() == ["Second?"]
    assert caplog.text.count("something else answered 502") == 1


def test_a_message_that_always_fails_does_not_hold_up_the_rest(feed, proxy):
    proxy.faults = [(500, {"content-type": "application/problem+json"})] * 8
    ac.Client().resolve("poison")
    ac.Client().ask("Which?")

    assert not ac.Client().flush(30)
    assert feed.asks() == ["Which?"]


def test_a_post_that_a_firewall_refuses_does_not_take_its_batch_with_it(feed, proxy):
    proxy.is_down = True
    ac.Client().post("Disliked")
    ac.Client().ask("Which?")
    arrived = len(proxy.arrivals)
    eventually(lambda: len(proxy.arrivals) > arrived + 1)
    proxy.faults = [(403, {})] * 2
    proxy.is_down = False

    assert [card["title"] for card in feed.cards()] == ["Which?"]


def test_an_ask_does_not_wait_out_the_rate_limit_of_reports(feed, proxy):
    proxy.faults = [(429, {"content-type": "application/problem+json", "retry-after": "60"})]
    with ac.Client().run("nightly") as run:
        eventually(lambda: proxy.arrivals)
        run.ask("Which?")

    assert feed.asks() == ["Which?"]


def test_an_ask_passes_a_backlog_of_runs(feed, monkeypatch):
    sent, queued = [], threading.Event()

    def deliver(_transport, batch, *_, **__):
        queued.wait()
        sent.extend(message.importance for message in batch)
        return [None] * len(batch)

    monkeypatch.setattr(_sender, "deliver", deliver)
    monkeypatch.setattr(_sender, "_BEHIND_SECONDS", 0)
    for _ in range(20):
        with ac.Client().run("nightly"):
            pass
    ac.Client().ask("Which?")
    queued.set()

    assert ac.Client().flush(30)
    assert sent.index(Importance.ASK) == 1


def test_a_silent_server_holds_up_no_call(closed_port):
    held, url = closed_port
    held.listen()
    client = ac.Client(url, "an_token", timeout=0.05, exit_timeout=0)
    with client.run("nightly") as run:
        run.ask("Which?")
        assert client.listen().text == ""

    assert not client.flush(timeout=0)
    _abandon(client)


def test_a_strict_client_gives_up_and_keeps_the_error_of_its_run(proxy):
    client = ac.Client(strict=True, retry_for=0)
    with pytest.raises(KeyError), client.run("nightly"):
        proxy.is_down = True
        raise KeyError("ledger")
    with pytest.raises(ac.UnreachableError, match="something else answered 502"):
        client.post("Backup failed")


def test_with_no_settings_and_no_server_it_says_what_to_set(closed_port, monkeypatch, caplog):
    monkeypatch.setattr(_transport, "DEFAULT_URL", closed_port[1])
    monkeypatch.delenv("AGENT_CENTER_URL")
    monkeypatch.delenv("AGENT_CENTER_TOKEN")
    client = ac.Client()
    client.post("One")
    client.post("Two")

    assert not client.flush(timeout=3600)
    assert caplog.text.count("set AGENT_CENTER_URL") == 1
    _abandon(client)


def _abandon(client):
    """Nothing may go on calling a port that the test has let go of."""
    for (transport, _), sender in ac._senders._process.senders.items():
        if transport == client._transport:
            sender.abandon()


def _post(title, importance=Importance.ACTIVITY, key=None):
    return Message(POSTS, {"title": title, "group_key": key}, importance)


def test_a_full_queue_drops_activity_and_then_outcomes_before_asks(monkeypatch):
    monkeypatch.setattr(_message_queue, "MOST_MESSAGES", 3)
    queue = _message_queue.MessageQueue()
    sent = [_post("ask", Importance.ASK), _post("outcome", Importance.OUTCOME), _post("old"), _post("new")]
    sent += [_post("ask", Importance.ASK), _post("ask", Importance.ASK), _post("late")]

    dropped = [message.body["title"] for each in sent for message in queue.add(each)]

    assert dropped == ["old", "new", "outcome", "late"]


def test_over_the_rate_limit_asks_go_first_and_each_group_stays_in_order():
    queue = _message_queue.MessageQueue()
    flood, failing = _post("flood"), _post("failing", key="backup")
    resolve, ask = Message(RESOLVES, {"group_key": "backup"}, Importance.OUTCOME), _post("?", Importance.ASK)
    for message in (flood, failing, resolve, ask):
        queue.add(message)

    queue.put_urgent_first(flood)

    assert list(queue) == [ask, failing, resolve, flood]


def test_a_signal_handler_may_post_while_the_queue_is_making_room(monkeypatch):
    monkeypatch.setattr(_message_queue, "MOST_MESSAGES", 2)
    queue, ask = _message_queue.MessageQueue(), _post("?", Importance.ASK)
    handlers = [lambda: queue.add(ask)]

    class Interrupted:
        size = 1

        @property
        def importance(self):
            if handlers:
                handlers.pop()()
            return Importance.ACTIVITY

    for message in (Interrupted(), _post("old"), _post("new")):
        queue.add(message)

    assert (len(queue), ask in queue) == (2, True)
