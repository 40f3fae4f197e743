import { Client, injectAwareness } from 'agent-center/client';

/**
 * A plain loop over OpenAI-style messages, whose one awareness block is replaced before each call.
 * `complete(messages)` asks your model for its next message, and `tools` are your functions by name.
 */
export async function answer(complete, tools, question, channel = new Client().channel('shop.*')) {
  let messages = [{ role: 'user', content: question }];
  for (;;) {
    messages = injectAwareness(messages, await channel.listen());
    const reply = await complete(messages);
    if (!reply.tool_calls?.length) return reply.content;

    messages.push(reply);
    for (const { id, function: call } of reply.tool_calls) {
      const result = await tools[call.name](JSON.parse(call.arguments));
      messages.push({ role: 'tool', tool_call_id: id, content: JSON.stringify(result) });
    }
  }
}
