import json

from agents import Agent, Model, ModelResponse, Usage, function_tool, set_trace_processors
from openai.types.responses import (
    Response,
    ResponseCompletedEvent,
    ResponseFunctionToolCall,
    ResponseOutputMessage,
    ResponseOutputText,
    ResponseUsage,
)

# The SDK's own processor would send each trace to OpenAI.
set_trace_processors([])


def calls(tool, call_id="call_1", **arguments):
    return ResponseFunctionToolCall(
        type="function_call", name=tool, call_id=call_id, arguments=json.dumps(arguments)
    )


def says(text):
    content = [ResponseOutputText(type="output_text", text=text, annotations=[])]
    return ResponseOutputMessage(
        type="message", id="m", role="assistant", status="completed", content=content
    )


class Scripted(Model):
    """Each turn is a list of outputs or an exception, and uses 10 tokens in and 2 out."""

    def __init__(self, *turns):
        self.turns = list(turns)

    async def get_response(self, *_, **__):
        turn = self.turns.pop(0)
        if isinstance(turn, Exception):
            raise turn
        return ModelResponse(turn, Usage(requests=1, input_tokens=10, output_tokens=2, total_tokens=12), None)

    async def stream_response(self, *_, **__):
        usage = ResponseUsage.model_construct(input_tokens=10, output_tokens=2, total_tokens=12)
        response = Response.model_construct(id="r", output=(await self.get_response()).output, usage=usage)
        yield ResponseCompletedEvent(type="response.completed", response=response, sequence_number=0)


@function_tool(needs_approval=True)
def refund(order: int) -> str:
    return f"Refunded {order}"


def support(*turns, **options):
    return Agent(name="Support", model=Scripted(*turns), **{"tools": [refund], **options})
