import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { Client } from 'agent-center/client';
import { MockLanguageModelV3 } from 'ai/test';
import { test as base, expect } from 'vitest';
import { answer as withAiSdk } from '../../../examples/ai-sdk.js';
import { agentFor } from '../../../examples/langgraph.js';
import { answer as withLoop } from '../../../examples/message-loop.js';
import { titles } from '../../support/cards.ts';
import { ownServer } from '../../support/own-server.ts';
import { unique } from '../../support/scratch.ts';
import { ROOT } from '../../support/server.ts';
import { startProgram } from '../../support/terminal.ts';

const own = ownServer({ ADMIN_PASSWORD: undefined });

const test = base.extend<{ channel: any; script: any }>({
  async channel({}, use) {
    const channel = new Client({ url: own.server.url }).channel(unique('shop'));
    await channel.emit({ message: 'Pool exhausted', payload: { waiting: 40 } });
    await use(channel);
  },
  /** Stands in for a model: it opens the event that it is shown, and then says what it has found. */
  script: ({ channel }, use) =>
    use(async (prompt: unknown) => {
      const text = JSON.stringify(prompt);
      expect(text.match(/<awareness /g)).toHaveLength(1);
      const waiting = /waiting\W+(\d+)/.exec(text)?.[1];
      if (waiting)
        return { reply: `${waiting} wait, and the release is ${/message=\W+(\w+)/.exec(text)[1]}` };
      await channel.setState({ kind: 'release', message: 'paused' });
      return { args: { id: /evt_\d+/.exec(text)[0] } };
    }),
});

const ANSWER = '40 wait, and the release is paused';

test('a plain message loop', async ({ channel, script }) => {
  async function complete(messages) {
    const { reply, args } = await script(messages);
    const tool_calls = args && [{ id: '1', function: { name: 'inspect', arguments: JSON.stringify(args) } }];
    return { role: 'assistant', content: reply, tool_calls };
  }
  expect(await withLoop(complete, { inspect: ({ id }) => channel.inspect(id) }, 'What is up?', channel)).toBe(
    ANSWER,
  );
});

test('the Vercel AI SDK', async ({ channel, script }) => {
  async function doGenerate({ prompt }) {
    const { reply, args } = await script(prompt);
    const call = { type: 'tool-call', toolCallId: '1', toolName: 'inspect', input: JSON.stringify(args) };
    return {
      content: [args ? call : { type: 'text', text: reply }],
      finishReason: { unified: args ? 'tool-calls' : 'stop' },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    } as never;
  }
  expect(await withAiSdk(new MockLanguageModelV3({ doGenerate }), 'What is up?', channel)).toBe(ANSWER);
});

test('LangGraph.js', async ({ channel, script }) => {
  class Scripted extends BaseChatModel {
    _llmType() {
      return 'scripted';
    }
    bindTools = () => this;
    async _generate(messages) {
      const { reply = '', args } = await script(messages.map(({ content }) => content));
      const message = new AIMessage({
        content: reply,
        tool_calls: args ? [{ id: '1', name: 'inspect', args }] : [],
      });
      return { generations: [{ text: reply, message }] };
    }
  }
  const { messages } = await agentFor(new Scripted({}), channel).invoke({ messages: ['What is up?'] });
  expect(messages.map(({ type }) => type)).toEqual(['human', 'ai', 'tool', 'ai']);
  expect(messages.at(-1).content).toBe(ANSWER);
});

test('a receiver', async ({ channel }) => {
  const { child, ended } = startProgram(process.execPath, [`${ROOT}examples/receiver.js`], {
    AGENT_CENTER_URL: own.server.url,
  });

  await channel.emit({ message: 'Checkout is down', trigger: { key: 'page' } });

  await expect.poll(async () => titles(await own.admin.cards())).toEqual(['Looking into: Checkout is down']);
  child.kill('SIGTERM');
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test('the pino transport turns log lines into events, less their secrets', async ({ channel }) => {
  const program = `
    const pino = require('pino');
    const log = pino({ name: 'shop', transport: { target: '${ROOT}dist/pino.js', options: { channel: '${channel.name}' } } });
    log.info('Connected to redis:\x1b[1m//:hunter2@cache');
    log.fatal({ kind: 'db.error', password: 'hunter2', waiting: 7 }, 'No pool');`;
  const args = ['-c', 'cd "$0" && "$1" -e "$2"', ROOT, process.execPath, program];

  expect(await startProgram('sh', args, { AGENT_CENTER_URL: own.server.url }).ended).toMatchObject({
    code: 0,
    stderr: '',
  });

  const [fatal, info] = (await own.admin.get('/signals', { channels: channel.name })).body.items;
  expect(info).toMatchObject({
    message: 'Connected to redis://:[redacted]@cache',
    severity: 'low',
    source: 'shop',
  });
  expect(await channel.inspect(fatal.id)).toMatchObject({
    kind: 'db.error',
    severity: 'crit',
    payload: { password: '[redacted]', waiting: 7 },
  });
});
