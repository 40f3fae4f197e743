// A program that plays the model for three providers, so that a real harness can run with no account.
// A prompt with REFUSE gets an API error, one with TOUCH a shell command, one with PUBLISH a post through MCP, and
// any other a plain reply.
// Codex's automatic reviewer gets no answer, so that a review stays under way.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [port, log] = process.argv.slice(2);
const COMMAND = 'touch made-it';
const POST = { type: 'site.published', title: 'The shop is live', group_key: 'shop' };

type Tool = 'shell' | 'post' | undefined;

function toolFor(request: string): Tool {
  if (request.includes('TOUCH') && !request.includes(COMMAND)) return 'shell';
  return request.includes('PUBLISH') && !request.includes(POST.title) ? 'post' : undefined;
}

function anthropic(tool: Tool) {
  const [name, input] =
    tool === 'post'
      ? ['mcp__agent-center__report_activity', POST]
      : ['Bash', { command: COMMAND, description: 'Make a file' }];
  const [content_block, delta] = tool
    ? [
        { type: 'tool_use', id: 'toolu_1', name, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(input) },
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
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function openai(tool: Tool) {
  const command = { cmd: COMMAND, sandbox_permissions: 'require_escalated', justification: 'Make a file' };
  const call =
    tool === 'post'
      ? { namespace: 'mcp__agent_center', name: 'report_activity', arguments: JSON.stringify(POST) }
      : { name: 'exec_command', arguments: JSON.stringify(command) };
  const item = tool
    ? { type: 'function_call', call_id: 'call_1', ...call }
    : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'All done.' }] };
  return [
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id: crypto.randomUUID() } },
  ];
}

function google(tool: Tool) {
  const functionCall =
    tool === 'post'
      ? { name: 'mcp_agent-center_report_activity', args: POST }
      : { name: 'run_shell_command', args: { command: COMMAND } };
  const part = tool ? { functionCall } : { text: 'All done.' };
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
  for (const event of stream(toolFor(body)))
    res.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  res.end();
}).listen(Number(port), '127.0.0.1', () => console.log('Listening'));
