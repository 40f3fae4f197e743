// A program that plays the model for three providers, so that a real harness can run with no account.
// A prompt with REFUSE gets an API error, one with TOUCH a shell command, and any other a plain reply.
// Codex's automatic reviewer gets no answer, so that a review stays under way.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [port, log] = process.argv.slice(2);
const COMMAND = 'touch made-it';

function anthropic(wantsTool: boolean) {
  const input = JSON.stringify({ command: COMMAND, description: 'Make a file' });
  const [content_block, delta] = wantsTool
    ? [
        { type: 'tool_use', id: 'toolu_1', name: 'Bash', input: {} },
        { type: 'input_json_delta', partial_json: input },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: 'All done.' },
      ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: crypto.randomUUID(), type: 'message', role: 'assistant', content: [], usage };
  return [
    { type: 'message_start', message: { ...message, model: 'scripted' } },
    { type: 'content_block_start', index: 0, content_block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: wantsTool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function openai(wantsTool: boolean) {
  const call = { cmd: COMMAND, sandbox_permissions: 'require_escalated', justification: 'Make a file' };
  const item = wantsTool
    ? { type: 'function_call', call_id: 'call_1', name: 'exec_command', arguments: JSON.stringify(call) }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'All done.' }] };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: crypto.randomUUID() } },
  ];
}

function google(wantsTool: boolean) {
  const part = wantsTool
    ? { functionCall: { name: 'run_shell_command', args: { command: COMMAND } } }
    : { text: 'All done.' };
  return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
}

const STREAMS = { '/v1/messages': anthropic, '/v1/responses': openai, ':streamGenerateContent': google };

createServer(async (req, res) => {
  const body = await text(req);
  const [, stream] = Object.entries(STREAMS).find(([end]) => req.url.split('?')[0].endsWith(end)) ?? [];
  if (!stream) return res.writeHead(404).end();
  appendFileSync(log, `${body}\n`);

  if (body.includes('user_authorization')) return;
  if (body.includes('REFUSE')) {
    const error = { type: 'invalid_request_error', code: 400, message: 'The model is retired.' };
    return res.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }));
  }
  res.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of stream(body.includes('TOUCH') && !body.includes(COMMAND)))
    res.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  res.end();
}).listen(Number(port), '127.0.0.1', () => console.log('Listening'));
