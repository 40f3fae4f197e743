import operator
import pickle
from pathlib import Path
from typing import Annotated, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from agent_center_client.langgraph import connect

THREAD = {"configurable": {"thread_id": "thread-1"}}


class State(TypedDict):
    answers: Annotated[list, operator.add]


def asking(*questions):
    return lambda _state: {"answers": [interrupt(question) for question in questions]}


def side_by_side(**nodes):
    builder = StateGraph(State)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder


def connected(builder, checkpointer=None, **options):
    return connect(builder.compile(checkpointer or InMemorySaver(), name="refunds", **options))


def save(saver, path):
    stored = {thread: dict(checkpoints) for thread, checkpoints in saver.storage.items()}
    Path(path).write_bytes(pickle.dumps((stored, dict(saver.writes), dict(saver.blobs))))


def load(path):
    saver = InMemorySaver()
    stored, writes, blobs = pickle.loads(Path(path).read_bytes())
    for thread, checkpoints in stored.items():
        saver.storage[thread].update(checkpoints)
    saver.writes.update(writes)
    saver.blobs.update(blobs)
    return saver
