import { tool } from '@langchain/core/tools';
import { MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { Client, injectAwareness } from 'agent-center/client';
import { z } from 'zod';

/** With LangGraph.js: the surface is added for each call to the model, and stays out of the graph's state. */
export function agentFor(model, channel = new Client().channel('shop.*')) {
  const inspect = tool(async ({ id }) => JSON.stringify(await channel.inspect(id)), {
    name: 'inspect',
    description: 'Get a whole signal, with its payload',
    schema: z.object({ id: z.string() }),
  });
  async function think({ messages }) {
    const aware = injectAwareness(messages, await channel.listen());
    return { messages: [await model.bindTools([inspect]).invoke(aware)] };
  }
  return new StateGraph(MessagesAnnotation)
    .addNode('think', think)
    .addNode('tools', new ToolNode([inspect]))
    .addEdge(START, 'think')
    .addConditionalEdges('think', toolsCondition)
    .addEdge('tools', 'think')
    .compile();
}
