"""With LangGraph: the interrupt is an ask in the feed until the thread is resumed."""

from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from agent_center_client.langgraph import connect


class Refund(TypedDict, total=False):
    order: int
    is_approved: bool


def review(refund: Refund) -> Refund:
    return {"is_approved": interrupt(f"Refund order {refund['order']}?")}


builder = StateGraph(Refund).add_node(review).add_edge(START, "review")
graph = connect(builder.compile(checkpointer=InMemorySaver(), name="refunds"))

thread = {"configurable": {"thread_id": "order-1042"}}
graph.invoke({"order": 1042}, thread)
print(graph.invoke(Command(resume=input("Refund it? (y/n) ") == "y"), thread))
