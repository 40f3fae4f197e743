import asyncio

import pytest
from agents import (
    Agent,
    GuardrailFunctionOutput,
    InputGuardrailTripwireTriggered,
    MaxTurnsExceeded,
    RunConfig,
    RunHooks,
    Runner,
    function_tool,
    input_guardrail,
)

import agent_center_client as ac
from agent_center_client.openai_agents import connect
from feed import run_python
from with_openai_agents.scripted import Scripted, calls, says, support

ASK = "May Support call refund?"


@pytest.fixture(autouse=True)
def _connected(feed):
    connect()


def _streamed(*args, **options):
    async def read():
        result = Runner.run_streamed(*args, **options)
        async for _ in result.stream_events():
            pass
        return result

    return asyncio.run(read())


def _awaited(*args, **options):
    return asyncio.run(Runner.run(*args, **options))


each_way = pytest.mark.parametrize(
    "run", [Runner.run_sync, _awaited, _streamed], ids=["sync", "async", "stream"]
)


@function_tool
def look_up() -> str:
    ac.Client().post("Looked it up")
    raise OSError("The model is told of this, and goes on")


@each_way
def test_each_approval_is_an_ask_which_deciding_resolves(feed, run):
    agent = support([calls("refund", "a", order=1), calls("refund", "b", order=2)], [says("Done")])

    result = run(agent, "A private prompt")
    assert (feed.asks(), feed.run()["state"]) == ([ASK, ASK], "waiting")
    assert "private" not in str(feed.cards())

    state = result.to_state()
    state.approve(result.interruptions[0])
    result = run(agent, state)
    assert [(card["body"], card["occurrences"]) for card in feed.cards()] == [('```\n{"order": 2}\n```', 1)]

    state = result.to_state()
    state.reject(result.interruptions[0])
    assert run(agent, state).final_output == "Done"
    ended = feed.run()
    assert (feed.cards(), ended["name"], ended["state"]) == ([], "Support", "done")
    assert (ended["input_tokens"], ended["output_tokens"]) == (20, 4)


def test_another_process_resolves_it_from_a_serialised_state_with_tracing_off(feed):
    connect(arguments=False, link="https://app.example.com/{run_id}")
    result = _awaited(support([calls("refund", order=1)]), "Hi", run_config=RunConfig(tracing_disabled=True))
    [card] = feed.cards()
    assert (card["body"], card["source_link"]) == ("", f"https://app.example.com/{card['run_id']}")

    run_python(
        """
        import asyncio, sys
        from agents import Runner, RunState
        from agent_center_client.openai_agents import connect
        from with_openai_agents.scripted import says, support
        connect()
        agent = support([says("Done")])
        state = asyncio.run(RunState.from_string(agent, sys.argv[1]))
        state.approve(*state.get_interruptions())
        assert asyncio.run(Runner.run(agent, state)).final_output == "Done"
        ac.Client().flush(30)
        """,
        result.to_state().to_string(),
    )

    assert (feed.cards(), feed.run()["state"], feed.run()["input_tokens"]) == ([], "done", 20)


@each_way
def test_a_handoff_stays_in_the_run_and_the_hooks_of_its_caller_are_called(feed, run):
    seen = []

    class Hooks(RunHooks):
        async def on_handoff(self, context, from_agent, to_agent):
            seen.append(to_agent.name)

        async def on_tool_start(self, context, agent, tool):
            seen.append(feed.run()["detail"])

    second = support([calls("look_up")], [says("Done")], tools=[look_up])
    first = Agent(name="Triage", model=Scripted([calls("transfer_to_support")]), handoffs=[second])
    run(first, "Hi", hooks=Hooks(), run_config=RunConfig(workflow_name="Help desk"))

    assert seen == ["Support", "Handed off to Support"]
    assert (feed.run()["name"], feed.run()["state"], feed.run()["input_tokens"]) == ("Help desk", "done", 30)
    assert [(card["title"], card["run"]) for card in feed.cards()] == [("Looked it up", feed.run()["id"])]


@each_way
def test_an_agent_that_is_a_tool_asks_once_within_the_outer_run(feed, run):
    inner = support([calls("refund", "inner", order=1)], [says("Refunded")])
    model = Scripted([calls("support", input="Refund it")], [says("Done")])
    outer = Agent(name="Triage", model=model, tools=[inner.as_tool("support", "Refunds")])

    result = run(outer, "Hi")
    assert feed.asks() == [ASK]
    state = result.to_state()
    state.approve(*result.interruptions)
    assert run(outer, state).final_output == "Done"

    assert (feed.cards(), feed.run()["state"]) == ([], "done")


def test_an_approval_that_a_tool_waits_for_itself_is_an_ask_less_its_secrets(feed):
    inner = support([calls("refund", order=1, password="hunter2")], [says("Refunded")])
    seen = []

    @function_tool
    async def delegate() -> str:
        result = await Runner.run(inner, "Refund it")
        seen.append([card["body"] for card in feed.cards()])
        state = result.to_state()
        state.approve(*result.interruptions)
        await Runner.run(inner, state)
        seen.append(feed.cards())
        return "Refunded"

    _awaited(support([calls("delegate")], [says("Done")], tools=[delegate]), "Hi")

    assert seen == [['```\n{"order": 1, "password": [redacted]}\n```'], []]
    assert feed.run()["state"] == "done"


@input_guardrail
def refuse(*_):
    return GuardrailFunctionOutput(None, tripwire_triggered=True)


@pytest.mark.parametrize("run", [_awaited, _streamed], ids=["async", "stream"])
@pytest.mark.parametrize(
    ("error", "agent"),
    [
        (OSError, lambda: support(OSError("The model is away"))),
        (MaxTurnsExceeded, lambda: support([calls("look_up")], tools=[look_up])),
        (InputGuardrailTripwireTriggered, lambda: support([says("Hi")], input_guardrails=[refuse])),
    ],
)
def test_an_error_raises_a_card(feed, run, error, agent):
    with pytest.raises(error):
        run(agent(), "Hi", max_turns=1)

    [card] = feed.cards("type=run.failed")
    assert card["title"].startswith(f"Support failed: {error.__name__}")
    assert feed.run()["state"] == "failed"


def test_a_cancelled_stream_has_not_failed(feed):
    async def cancel():
        result = Runner.run_streamed(support([says("Hi")]), "Hi")
        result.cancel()
        await asyncio.wait([result.run_loop_task])

    asyncio.run(cancel())

    assert (feed.cards(), feed.run()["state"]) == ([], "done")


def test_the_example(feed, monkeypatch):
    import refund_agent

    monkeypatch.setattr("builtins.input", lambda _: "y" if feed.asks() == [ASK] else pytest.fail("No ask"))
    refund_agent.agent.model = Scripted([calls("refund", order=1042)], [says("Done")])

    assert refund_agent.answer("Refund it") == "Done"
    assert feed.cards() == []
