import supertest from 'supertest';
import { expect } from 'vitest';
import { test } from '../../support/scenario.ts';
import { parseSurface } from '../../support/surface.ts';

async function ask({ site, headers }, method: string, params = {}) {
  const { body } = await supertest(site.mcp)
    .post('/mcp')
    .set(headers)
    .send({ jsonrpc: '2.0', id: 1, method, params });
  return body.result ?? body.error;
}

async function textOf(agent, name: string, args = {}) {
  const { content, ...rest } = await ask(agent, 'tools/call', { name, arguments: args });
  expect(rest).toEqual({ isError: false });
  return content[0].text;
}

test('only a listen grant brings the tools, which read and are plain to every host', async ({
  admin,
  agent,
}) => {
  const offered = async () =>
    (await ask(agent, 'tools/list')).tools.filter(({ name }) => name.startsWith('awareness_'));
  expect(await offered()).toEqual([]);
  expect(await ask(agent, 'tools/call', { name: 'awareness_listen' })).toMatchObject({ code: -32602 });

  await admin.patch(`/agents/${agent.record.slug}/grants`, { listen: 'nothing' }).expect(200);

  await expect.poll(offered).toMatchObject(Array(4).fill({ annotations: { readOnlyHint: true } }));
  for (const { inputSchema } of await offered()) {
    expect(JSON.stringify(inputSchema)).not.toMatch(/anyOf|oneOf|\$ref/);
    for (const property of Object.values(inputSchema.properties)) expect(property).toHaveProperty('type');
  }
});

test('a model lists, listens, inspects and rewinds', async ({ member, channel }) => {
  const id = await member.emits({ message: 'Pool exhausted', severity: 'crit', payload: { waiting: 40 } });

  expect(JSON.parse(await textOf(member, 'awareness_list_channels'))).toMatchObject({
    name: channel,
    events: 1,
  });
  for (const channels of [channel, [channel], JSON.stringify([channel])]) {
    const surface = await textOf(member, 'awareness_listen', { channels, max_chars: '900', window: 60 });
    expect(parseSurface(surface).events).toMatchObject([{ id }]);
  }
  expect(await textOf(member, 'awareness_inspect', { id })).toContain('"payload":{"waiting":40}');
  expect(await textOf(member, 'awareness_rewind', { q: 'POOL', since: '1h', severity: 'error' })).toContain(
    id,
  );
  expect(
    await ask(member, 'tools/call', { name: 'awareness_listen', arguments: { channels: 'other' } }),
  ).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('no listen grant for other') }],
  });
});

test('placeholders in the optional arguments narrow nothing', async ({ member, channel }) => {
  const id = await member.emits({ message: 'Pool exhausted' });
  const { tools } = await ask(member, 'tools/list');

  for (const [name, expected] of [
    ['awareness_list_channels', channel],
    ['awareness_listen', id],
    ['awareness_rewind', id],
  ]) {
    const names = Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties);
    const args = Object.fromEntries(names.filter((each) => each !== 'q').map((each) => [each, 'None']));
    expect(await textOf(member, name, args)).toContain(expected);
  }
  expect(await textOf(member, 'awareness_rewind', { q: 'None' })).not.toContain(id);
});
