import asyncio

import pytest

import agent_center_client as ac


def test_a_run_has_its_posts_as_steps_and_waits_on_its_ask(feed, monkeypatch):
    client = ac.Client()
    with client.run("nightly", link="https://ci.example.com/7") as run:
        client.post("Reconciled")
        for count in range(1000):
            run.report(detail=f"Order {count}", input_tokens=count)
        assert (feed.run()["state"], feed.run()["detail"]) == ("working", "Order 999")
        run.ask("Which ledger?", group_key="ledger")

    assert (feed.run()["name"], feed.run()["state"], feed.run()["input_tokens"]) == (
        "nightly",
        "waiting",
        999,
    )
    assert feed.cards("category=attention")[0]["source_link"] == "https://ci.example.com/7"
    client.resolve("ledger")
    assert feed.run()["state"] == "done"
    assert [step for step in feed.steps() if step[0].isupper()] == ["Reconciled", "Which ledger?"]

    monkeypatch.setenv("AGENT_CENTER_RUN_ID", "wrapped")
    client.post("Outside")
    assert feed.cards("q=Outside")[0]["run_id"] == "wrapped"


def test_an_exception_raises_a_card_which_the_next_success_resolves(feed):
    with pytest.raises(ValueError, match="Bad row"), ac.Client().run("nightly", link="not a link"):
        raise ValueError("Bad row\n" + "``` cell\n" * 1000 + "The end")

    [card] = feed.cards()
    assert (card["title"], card["type"]) == ("nightly failed: ValueError: Bad row", "run.failed")
    assert card["body"].startswith("````\nTraceback")
    assert "The end\n````" in card["body"]
    assert (feed.run()["state"], feed.run()["detail"]) == ("failed", "ValueError: Bad row")

    with ac.Client().run("nightly"):
        pass
    assert feed.cards() == []


@pytest.mark.parametrize(
    ("error", "state", "detail"),
    [
        (SystemExit(0), "done", None),
        (SystemExit(3), "failed", "SystemExit: 3"),
        (KeyboardInterrupt(), "done", "Stopped early by KeyboardInterrupt"),
    ],
)
def test_only_a_failure_raises_a_card(feed, error, state, detail):
    with pytest.raises(type(error)), ac.Client().run("nightly"):
        raise error

    assert (feed.run()["state"], feed.run()["detail"]) == (state, detail)
    assert len(feed.cards()) == (state == "failed")


@pytest.mark.parametrize("strict", [False, True])
def test_async_runs_keep_their_own_steps_and_a_cancelled_one_has_not_failed(feed, strict):
    client = ac.AsyncClient(strict=strict)

    async def work(name, asked, then):
        async with client.run(name, run_id=name):
            await client.ask(f"{name}?", group_key=name)
            asked.set()
            await then.wait()
            await client.post(f"{name} went on")
            raise OSError("Disk full")

    async def main():
        first, second = asyncio.Event(), asyncio.Event()
        async with client:
            cancelled = asyncio.create_task(work("a", first, asyncio.Event()))
            with pytest.raises(OSError, match="Disk full"):
                await work("b", second, first)
            cancelled.cancel()
            await asyncio.wait([cancelled])
            await client.resolve("a")

    asyncio.run(main())

    assert {run["name"]: run["state"] for run in feed.runs()} == {"a": "done", "b": "failed"}
    assert {card["title"]: card["run_id"] for card in feed.cards()} == {
        "b?": "b",
        "b went on": "b",
        "b failed: OSError: Disk full": "b",
    }


def test_an_abandoned_generator_leaves_the_current_run_alone(feed):
    client = ac.Client()

    def chunks():
        with client.run("stream"):
            yield

    abandoned = chunks()
    next(abandoned)
    with client.run("nightly", run_id="nightly"):
        abandoned.close()
        client.post("Inside")
    client.post("Outside")

    assert {card["title"]: card["run_id"] for card in feed.cards()} == {"Inside": "nightly", "Outside": None}
