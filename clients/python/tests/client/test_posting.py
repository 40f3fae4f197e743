import json
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

import agent_center_client as ac
from agent_center_client._message import POSTS, Importance, Message
from feed import ROOT, SERVER, api, eventually

CUTS = json.loads((ROOT / "test/fixtures/shorten.json").read_text("utf-8"))["cases"]


@pytest.mark.parametrize("case", CUTS, ids=lambda case: case["name"])
def test_cuts_text_as_the_other_clients_do(case):
    text, expected = ("".join(piece * times for piece, times in case[name]) for name in ("text", "expected"))
    assert Message(POSTS, {case["field"]: text}, Importance.ACTIVITY).body[case["field"]] == expected


def test_posts_asks_and_resolves_in_order(feed):
    client = ac.Client()
    for count in range(1, 51):
        client.post(f"Synced {count}", group_key="sync", expect_again_in=timedelta(hours=25))
    client.ask("First?", group_key="region")
    client.resolve("region")
    client.ask("Second?", group_key="region", link="https://github.com/shop/pull/1", priority="high")

    assert client.flush(30)
    [ask], [post] = feed.cards("category=attention"), feed.cards("category=activity")
    assert (post["title"], post["occurrences"]) == ("Synced 50", 50)
    assert (ask["title"], ask["occurrences"], ask["source_app"]) == ("Second?", 1, "github")


@pytest.mark.parametrize(
    ("title", "fields", "shown"),
    [
        ("Which?", {"link": "JIRA-12"}, {"title": "Which?", "body": "Link: JIRA-12"}),
        ("Which?", {"priority": "asap", "type": "Not a type", "tags": "one"}, {"type": "input.needed"}),
        ("Which?", {"metadata": [1], "actions": [{"label": "Open"}]}, {"title": "Which?"}),
        ("Which?", {"metadata": {"dump": "x" * 70_000}, "tags": ["kept"]}, {"tags": ["kept"]}),
        ("Which?", {"metadata": {"dump": "x" * 2_000_000}}, {"title": "Which?"}),
        ("Half \ud83d\0", {}, {"title": "Half \ufffd\ufffd"}),
        (" ", {"body": "Only a body\nof two lines"}, {"title": "Only a body"}),
        ("\x1b[0m", {"body": "\x1b[0m"}, {"title": "Untitled"}),
        (None, {}, {"title": "Untitled"}),
        (ValueError("Not text"), {"body": 7, "group_key": 12}, {"title": "Not text", "body": "7"}),
    ],
)
def test_an_ask_arrives_whatever_is_wrong_with_it(feed, title, fields, shown):
    ac.Client().ask(title, **fields)

    [card] = feed.cards("category=attention")
    assert {name: card[name] for name in shown} == shown


def test_any_metadata_arrives_as_it_was_when_posted(feed):
    @dataclass
    class Login:
        user: str
        password: str = field(repr=False)

    metadata = {"nan": float("nan"), 1: {2}, "day": date(2031, 5, 4), "id": 2**64, "login": Login("ci", "x")}
    metadata["self"] = metadata
    ac.Client().ask("Which?", metadata=metadata)
    metadata.clear()

    [card] = feed.cards()
    assert api(f"/notifications/{card['id']}")["metadata"] == {
        "nan": "nan",
        "1": [2],
        "day": "2031-05-04",
        "id": "18446744073709551616",
        "login": {"user": "ci"},
        "self": "…",
    }


def test_long_keys_stay_apart_and_still_resolve(feed):
    client = ac.Client()
    client.ask("A?", group_key="k" * 300 + "a")
    client.ask("B?", group_key="k" * 300 + "b")
    client.resolve("k" * 300 + "a")

    assert feed.asks() == ["B?"]


@pytest.mark.parametrize("token", ["an_revoked", "an_two words"])
def test_an_ask_that_cannot_arrive_is_logged_without_the_token(caplog, token):
    client = ac.Client(SERVER, token)
    client.ask("Which ledger?")

    assert not client.flush(30)
    assert "Which ledger?" in caplog.text
    assert token not in caplog.text


def test_a_strict_client_raises_what_the_server_says(feed):
    client = ac.Client(strict=True)
    with pytest.raises(ac.ProblemError, match="source_link: Send an absolute link"):
        client.ask("Which?", link="JIRA-12")
    client.ask("Which?")

    assert len(api(f"/notifications?agent={feed.name}")["items"]) == 1


def test_reads_a_token_from_a_file_as_an_editor_saves_it(feed, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(f"\ufeff{feed.token}\r\n", "utf-8")
    monkeypatch.setenv("AGENT_CENTER_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("AGENT_CENTER_TOKEN", "an_stale")
    ac.Client().ask("Which?")

    assert feed.asks() == ["Which?"]


@pytest.mark.parametrize("form", ['"{}"', "'{}'\r\n", "\ufeff{}"])
def test_reads_the_environment_as_a_file_of_variables_leaves_it(feed, monkeypatch, form):
    monkeypatch.setenv("AGENT_CENTER_URL", form.format(f"{SERVER}/"))
    monkeypatch.setenv("AGENT_CENTER_TOKEN", form.format(f"Bearer {feed.token}"))
    ac.Client(strict=True).ask("Which?")

    assert feed.asks() == ["Which?"]


def test_an_address_with_a_password_is_refused_and_not_quoted():
    with pytest.raises(ac.AgentCenterError, match=r"^Take the user name and password out of [\w' ]+\.$"):
        ac.Client(SERVER.replace("//", "//me:secret@"), strict=True).post("Done")


def test_a_given_address_does_not_get_the_token_of_the_environment(feed):
    ac.Client(f" {SERVER}/ ").post("From the local agent", group_key=feed.name, tags=[feed.name])

    [card] = eventually(lambda: api(f"/notifications?tag={feed.name}")["items"])
    assert card["agent_name"] != feed.name
