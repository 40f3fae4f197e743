import { Client, injectAwareness } from 'agent-center/client';
import { generateText, stepCountIs, tool } from 'ai';
import { z } from 'zod';

/** With the Vercel AI SDK: each step gets a fresh surface, and the model can open any signal in it. */
export async function answer(model, question, channel = new Client().channel('shop.*')) {
  const inspect = tool({
    description: 'Get a whole signal, with its payload',
    inputSchema: z.object({ id: z.string() }),
    execute: ({ id }) => channel.inspect(id),
  });
  const { text } = await generateText({
    model,
    prompt: question,
    tools: { inspect },
    stopWhen: stepCountIs(5),
    prepareStep: async ({ messages }) => ({ messages: injectAwareness(messages, await channel.listen()) }),
  });
  return text;
}
