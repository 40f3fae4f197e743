import asyncio
import multiprocessing

import pytest

import agent_center_client as ac
from feed import eventually, run_python, start_python


def test_what_is_unsent_goes_out_at_exit_even_from_a_later_exit_handler(feed):
    run_python(
        """
        import atexit
        atexit.register(lambda: ac.Client(exit_timeout=30).ask("From an exit handler?"))
        with ac.Client(exit_timeout=30).run("nightly") as run:
            run.ask("Which ledger?")
            raise KeyError("ledger")
        """,
        status=1,
    )

    assert feed.asks() == ["From an exit handler?", "Which ledger?"]
    assert feed.run()["state"] == "failed"


def test_an_exit_handler_can_be_the_first_to_post(feed):
    run_python("import atexit; atexit.register(ac.Client(exit_timeout=30).ask, 'Which?')")

    assert feed.asks() == ["Which?"]


def test_a_silent_server_does_not_hold_up_the_exit_and_the_lost_ask_is_named(closed_port):
    held, url = closed_port
    held.listen()

    errors = run_python(
        f"ac.Client('{url}', 'an_token', timeout=3600, exit_timeout=0.1).ask('Which ledger?')"
    )

    assert "Asks that did not reach Agent Center: 'Which ledger?'" in errors


def test_a_forked_child_sends_only_its_own_and_leaves_the_run_to_its_parent(feed):
    run_python(
        """
        import os, sys
        with ac.Client(exit_timeout=30).run("nightly") as run:
            run.post("Before the fork")
            if os.fork() == 0:
                run.post("From the child")
                sys.exit()
            os.wait()
            run.client.flush(30)
            os._exit(0)
        """
    )

    assert sorted((card["title"], card["occurrences"]) for card in feed.cards()) == [
        ("Before the fork", 1),
        ("From the child", 1),
    ]
    assert feed.run()["state"] == "working"


def test_workers_that_skip_exit_handlers_or_are_killed_lose_nothing(feed):
    run_python(
        """
        import multiprocessing
        ac._senders._WORKER_WAIT = 30
        forking = multiprocessing.get_context("fork")
        client = ac.Client(exit_timeout=30)
        client.ask("Parent?")
        worker = forking.Process(target=client.ask, args=("Process?",))
        worker.start()
        worker.join()
        with forking.Pool(2) as pool:
            pool.map(client.ask, ["Pool A?", "Pool B?"])
        """
    )

    assert feed.asks() == ["Parent?", "Pool A?", "Pool B?", "Process?"]


def test_a_web_server_whose_workers_are_daemons_does_not_wait(feed, monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    monkeypatch.setattr(ac._sender.Sender, "wait_while_healthy", lambda *_: pytest.fail("It waited."))

    asyncio.run(ac.AsyncClient().ask("Which?"))

    assert feed.asks() == ["Which?"]


def test_heartbeats_move_the_deadline_on_and_a_killed_run_is_lost(feed):
    process = start_python(
        """
        import time
        with ac.Client().run("nightly", expect_again_in="2s"):
            time.sleep(60)
        """
    )
    try:
        [first] = eventually(feed.runs)
        eventually(lambda: feed.run()["last_seen_at"] > first["last_seen_at"])
    finally:
        process.kill()
        process.communicate()

    eventually(lambda: feed.run()["state"] == "lost")
    assert feed.cards() == []
