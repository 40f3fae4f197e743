import asyncio
import copy
import runpy

import pytest
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

import agent_center_client as ac
from agent_center_client._graph_run import _question_of
from agent_center_client.langgraph import connect
from feed import run_python
from with_langgraph.graphs import THREAD, asking, connected, save, side_by_side

INPUT = {"answers": []}


async def _drain(chunks):
    return [chunk async for chunk in chunks]


def _until_interrupt(graph, given):
    for chunk in graph.stream(given, THREAD):
        if "__interrupt__" in chunk:
            break


CALLS = {
    "invoke": lambda graph, given: graph.invoke(given, THREAD),
    "ainvoke": lambda graph, given: asyncio.run(graph.ainvoke(given, THREAD)),
    "stream": lambda graph, given: list(graph.stream(given, THREAD, stream_mode="messages", subgraphs=True)),
    "stream, left early": _until_interrupt,
    "astream_events": lambda graph, given: asyncio.run(_drain(graph.astream_events(given, THREAD))),
    "in a chain": lambda graph, given: RunnableLambda(lambda _: graph.invoke(given)).invoke(0, THREAD),
    "with_config": lambda graph, given: graph.with_config(THREAD).invoke(given, version="v2"),
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_each_interrupt_is_an_ask_which_resuming_resolves(feed, call):
    graph = connected(side_by_side(review=asking("Refund it?", "By card?")))

    call(graph, INPUT)
    assert (feed.asks(), feed.run()["state"]) == (["Refund it?"], "waiting")
    call(graph, Command(resume="yes"))
    assert feed.asks() == ["By card?"]
    call(graph, Command(resume="no"))

    assert feed.cards() == []
    run = feed.run()
    assert (run["name"], run["run_id"], run["state"]) == ("refunds", "thread-1", "done")
    assert graph.get_state(THREAD).values == {"answers": ["yes", "no"]}


def test_another_process_resolves_it(feed, tmp_path):
    graph = connected(side_by_side(review=asking("Refund it?")))
    connect(graph, link="https://app.example.com/threads/{run_id}").invoke(INPUT, THREAD)
    [card] = feed.cards()
    assert (card["source_link"], card["occurrences"]) == ("https://app.example.com/threads/thread-1", 1)
    assert feed.run()["expected_by"] is None
    save(graph.checkpointer, tmp_path / "threads")

    run_python(
        """
        import sys
        from langgraph.types import Command
        from with_langgraph.graphs import *
        graph = connected(side_by_side(review=asking("Refund it?")), load(sys.argv[1]))
        assert graph.invoke(Command(resume="yes"), THREAD) == {"answers": ["yes"]}
        ac.Client().flush(30)
        """,
        tmp_path / "threads",
    )

    assert (feed.cards(), feed.run()["state"]) == ([], "done")


@pytest.mark.parametrize("is_nested", [False, True])
def test_parallel_interrupts_are_answered_one_by_one(feed, is_nested):
    builder = side_by_side(a=asking("A?"), b=asking("B?"), c=asking("C?"))
    graph = connected(side_by_side(inner=connect(builder.compile())) if is_nested else builder)
    ids = {each.value: each.id for each in graph.invoke(INPUT, THREAD)["__interrupt__"]}
    assert feed.asks() == ["A?", "B?", "C?"]

    graph.invoke(Command(resume={ids["B?"]: "b"}), THREAD)
    assert sorted((card["title"], card["occurrences"]) for card in feed.cards()) == [("A?", 1), ("C?", 1)]
    graph.invoke(Command(resume={ids["A?"]: "a", ids["C?"]: "c"}), THREAD)
    assert (feed.cards(), feed.run()["state"]) == ([], "done")


def test_a_resume_that_langgraph_refuses_resolves_nothing(feed):
    graph = connected(side_by_side(a=asking("A?"), b=asking("B?")))
    graph.invoke(INPUT, THREAD)

    with pytest.raises(RuntimeError, match="multiple pending interrupts"):
        graph.invoke(Command(resume="yes"), THREAD)

    assert feed.asks() == ["A?", "B?"]


def test_the_ask_is_resolved_before_the_resumed_work_goes_on(feed):
    def review(_state):
        interrupt("Refund it?")
        ac.Client().post("Refunded")
        return {"answers": [feed.asks(), feed.run()["state"], feed.run()["detail"]]}

    graph = connected(side_by_side(review=review))
    graph.invoke(INPUT, THREAD)

    assert graph.invoke(Command(resume="yes"), THREAD) == {"answers": [[], "working", "review"]}
    assert "Refunded" in feed.steps()


def test_new_input_or_an_edit_leaves_no_stale_ask(feed):
    graph = connected(side_by_side(review=lambda state: asking(f"Try {len(state['answers'])}?")(state)))
    graph.invoke(INPUT, THREAD)
    graph.invoke({"answers": ["again"]}, THREAD)
    assert feed.asks() == ["Try 1?"]

    graph.update_state(THREAD, {"answers": ["edited"]})
    graph.invoke(None, THREAD)
    assert feed.asks() == ["Try 2?"]


@pytest.mark.parametrize("call", ["invoke", "ainvoke", "stream, left early"])
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_static_breakpoint_is_an_ask(feed, call, is_nested):
    builder, options = side_by_side(pay=lambda _state: INPUT), {"interrupt_before": ["pay"]}
    nested = side_by_side(pay=builder.compile(**options))
    graph = connected(nested) if is_nested else connected(builder, **options)

    CALLS[call](graph, INPUT)
    assert (feed.asks(), feed.run()["state"]) == (["refunds is paused before pay"], "waiting")
    CALLS[call](graph, None)
    assert (feed.cards(), feed.run()["state"]) == ([], "done")


def test_a_command_to_the_parent_is_no_failure(feed):
    inner = side_by_side(route=lambda _state: Command(graph=Command.PARENT, goto="pay")).compile()
    builder = side_by_side(inner=connect(inner)).add_node("pay", lambda _state: {"answers": ["paid"]})

    assert connected(builder).invoke(INPUT, THREAD) == {"answers": ["paid"]}
    assert (feed.cards(), feed.run()["state"]) == ([], "done")


def test_an_interrupt_that_passes_through_a_plain_run_is_no_failure(feed):
    def review(_state):
        with ac.Client().run("review", run_id="review-1"):
            interrupt("Refund it?")

    side_by_side(review=review).compile(InMemorySaver()).invoke(INPUT, THREAD)

    assert (feed.cards(), feed.run()["state"]) == ([], "waiting")


def test_an_entrypoint_is_connected_as_a_graph_is(feed):
    @task
    def review():
        return interrupt("Refund it?")

    @connect
    @entrypoint(checkpointer=InMemorySaver())
    def refunds(_order):
        return review().result()

    refunds.invoke(1042, THREAD)
    assert feed.asks() == ["Refund it?"]
    assert refunds.invoke(Command(resume="yes"), THREAD) == "yes"
    assert (feed.cards(), feed.run()["state"]) == ([], "done")


@pytest.mark.parametrize("call", ["invoke", "ainvoke"])
def test_a_crash_with_a_long_traceback_raises_a_card(feed, call):
    def pay(_state):
        raise ValueError("Bad row\n" + "cell, " * 850 + "the last cell")

    with pytest.raises(ValueError, match="Bad row"):
        CALLS[call](connect(side_by_side(pay=pay).compile(), name="refunds"), INPUT)

    [card] = feed.cards()
    assert card["title"] == "refunds failed: ValueError: Bad row"
    assert "the last cell" in card["body"]
    assert feed.run()["state"] == "failed"


def test_counts_the_tokens_of_a_thread_and_keeps_the_callbacks_of_its_caller(feed):
    usage = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
    replies = [AIMessage("Hello", usage_metadata=usage, response_metadata={"model_name": "m"}) for _ in "ab"]
    model = GenericFakeChatModel(messages=iter(replies))
    builder = StateGraph(MessagesState).add_edge(START, "think")
    graph = connected(builder.add_node("think", lambda state: {"messages": model.invoke(state["messages"])}))
    theirs = UsageMetadataCallbackHandler()

    graph.invoke({"messages": "A private prompt"}, {**THREAD, "callbacks": [theirs]})
    graph.with_config(callbacks=[theirs]).invoke({"messages": "Another"}, THREAD)

    assert (feed.run()["input_tokens"], feed.run()["output_tokens"], feed.cards()) == (20, 4, [])
    assert theirs.usage_metadata["m"]["total_tokens"] == 24


@pytest.mark.parametrize(
    ("value", "title", "body"),
    [
        ("Send it?\nDear customer", "Send it?", "Send it?\nDear customer"),
        ({"question": "Send it?", "to": "ops"}, "Send it?", '```\n{\n  "to": "ops"\n}\n```'),
        ({"api_key": "hunter2"}, "", '```\n{\n  "api_key": [redacted]\n}\n```'),
        (7, "", "```\n7\n```"),
        (None, "", ""),
    ],
)
def test_words_the_ask_from_the_value_of_the_interrupt(value, title, body):
    assert _question_of(value) == (title, body)


def test_names_the_tools_that_the_middleware_wants_approved():
    assert _question_of({"action_requests": [{"name": "refund", "args": {}}]})[0] == "Approve refund?"


def test_the_example(feed, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "y" if feed.asks() == ["Refund order 1042?"] else "n")

    example = runpy.run_module("refund_graph")

    assert example["graph"].get_state(example["thread"]).values["is_approved"]
    assert feed.run()["state"] == "done"


def test_resuming_a_copy_of_a_thread_leaves_the_ask_of_the_original(feed):
    graph = connected(side_by_side(review=asking("Refund it?")))
    graph.invoke(INPUT, THREAD)
    saver = graph.checkpointer
    saver.storage["copy"] = copy.deepcopy(saver.storage["thread-1"])
    for stored in (saver.writes, saver.blobs):
        stored.update({("copy", *key[1:]): copy.copy(value) for key, value in stored.items()})

    assert graph.invoke(Command(resume="yes"), {"configurable": {"thread_id": "copy"}}) == {
        "answers": ["yes"]
    }
    assert feed.asks() == ["Refund it?"]


@pytest.mark.parametrize("is_async", [False, True])
def test_an_ask_from_an_earlier_checkpoint_is_resolved_from_there(feed, is_async):
    graph = connected(side_by_side(review=asking("Refund it?")))
    graph.invoke(INPUT, THREAD)
    earlier = graph.get_state(THREAD).config
    graph.invoke(Command(resume="yes"), THREAD)
    graph.invoke(None, earlier)
    assert feed.asks() == ["Refund it?"]

    answer = Command(resume="no")
    result = asyncio.run(graph.ainvoke(answer, earlier)) if is_async else graph.invoke(answer, earlier)

    assert "__interrupt__" not in result
    assert (feed.asks(), feed.run()["state"]) == ([], "done")
