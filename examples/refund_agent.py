"""With the OpenAI Agents SDK: the tool's approval is an ask in the feed until the run goes on."""

from agents import Agent, Runner, function_tool

from agent_center_client.openai_agents import connect

connect()


@function_tool(needs_approval=True)
def refund(order: int) -> str:
    return f"Refunded order {order}"


agent = Agent(name="Support", tools=[refund])


def answer(question: str) -> str:
    result = Runner.run_sync(agent, question)
    while result.interruptions:
        state = result.to_state()
        for call in result.interruptions:
            decide = state.approve if input(f"Allow {call.name}? (y/n) ") == "y" else state.reject
            decide(call)
        result = Runner.run_sync(agent, state)
    return str(result.final_output)


if __name__ == "__main__":
    print(answer("Please refund order 1042."))
