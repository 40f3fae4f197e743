import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addMember, lettered, times } from '../../support/awareness.ts';
import { faultyProxy } from '../../support/faulty-proxy.ts';
import { ownServer } from '../../support/own-server.ts';
import { unique } from '../../support/scratch.ts';
import { BIN } from '../../support/server.ts';
import { parseSurface } from '../../support/surface.ts';
import { installed, REAL_TIMERS, userHome } from './user-home.ts';
import { PAYLOADS } from './payloads.ts';

const own = ownServer({ ADMIN_PASSWORD: undefined });

async function listening(harness: string, url = own.server.url) {
  const space = unique('shop');
  const fire = await installed(harness, { AGENT_CENTER_URL: url }, ['--channels', `${space}.*, other`]);
  const { start, calm, contextIn } = PAYLOADS[harness];
  async function context(payload, variables?) {
    const output = await fire(payload, variables);
    return output && contextIn(JSON.parse(output), payload);
  }
  return {
    home: fire.home,
    channel: `${space}.prod`,
    producer: await addMember(own.admin, `${space}.prod`, { emit: '*' }),
    starts: (fields = {}, variables?) => context({ ...start, ...fields }, variables),
    turn: (fields = {}, variables?) => context({ ...calm[0], ...fields }, variables),
  };
}

test('`tail -f` of a log, piped into a channel, is in the next turn, and the turn after adds nothing', async () => {
  const { home, channel, starts, turn } = await listening('claude-code');
  home.write('my shop/app.log', '');
  const tail = 'tail --pid=$$ -f app.log | "$@" > /dev/null & wait';
  home.shell(tail, [process.execPath, BIN, 'pipe', channel], { AGENT_CENTER_URL: own.server.url });
  expect(await starts()).toContain('This session is connected');

  appendFileSync(`${home.project}/app.log`, 'ERROR Pool exhausted\n');
  await expect
    .poll(async () => (await own.admin.get('/signals', { channels: channel })).body.items)
    .toHaveLength(1);

  expect(await turn()).toContain('>ERROR Pool exhausted</event>');
  expect(await turn()).toBe('');
});

test.for(Object.keys(PAYLOADS))(
  '%s gets new signals within its cap, in each of its windows',
  async (harness) => {
    const { producer, turn } = await listening(harness);
    await producer.emitsAll(times(300, (index) => ({ message: `${lettered(index)} ${'語'.repeat(500)}` })));

    for (const id of ['one', 'two']) {
      const window = () => turn({ session_id: id, conversation_id: id });
      const text = await window();
      const { events, omitted } = parseSurface(text);
      expect(events.length + omitted.events).toBe(300);
      expect(harness === 'codex' ? Buffer.byteLength(text) : text.length).toBeLessThanOrEqual(9000);
      expect(await window()).toBe('');
    }
  },
);

test("on this machine's open server, commands still need no token after an install", async () => {
  const home = userHome({ PORT: new URL(own.server.url).port });
  await home.run(['install', 'codex']);

  expect(await home.run(['emit', unique('shop'), 'Deployed'])).toMatchObject({ code: 0, stderr: '' });
  await home.run(['profile', 'add', 'work', '--url', own.server.url, '--token', 'an_work']);
  expect(JSON.parse(home.read('.agent-center/profiles.json')).default).toBe('work');
});

test('after compaction the model gets a snapshot of what it had been told', async () => {
  const { producer, starts, turn } = await listening('codex');
  await producer.emits({ type: 'state', kind: 'release', message: 'paused' });
  expect(await turn()).toContain('message="paused"');
  expect(await starts({ source: 'compact' })).toMatch(/This session[^]*message="paused"/);
});

test('Cursor, which may drop the context of a start, gets all of it again after the first tool', async () => {
  const { producer, starts, turn } = await listening('cursor');
  await producer.emits({ message: 'Pool exhausted' });

  for (const context of [starts, turn]) expect(await context()).toMatch(/This session[^]*>Pool exhausted</);
  expect(await turn()).toBe('');
});

test('a server that is down or silent adds nothing, and loses nothing', async () => {
  const proxy = await faultyProxy(own.server.url);
  const { producer, starts, turn } = await listening('claude-code', proxy.url);
  await producer.emits({ message: 'Meanwhile' });

  // On a busy machine a hook can run out of time before it has said anything, so this may take several sessions.
  function startsUnanswered() {
    proxy.ignoresNext();
    return starts({ session_id: unique('session') }, REAL_TIMERS);
  }
  await expect.poll(startsUnanswered).toMatch(/^This session[^<]*$/);
  proxy.close();
  expect(await turn()).toBe('');
  proxy.open();

  await expect.poll(turn).toContain('>Meanwhile<');
});

test('the variable replaces the list, a repeat keeps it, and doctor misses a lost grant', async () => {
  const { home, producer, turn } = await listening('gemini');
  const hooks = async () =>
    JSON.parse((await home.run(['doctor', '--json'], {})).stdout).find(({ check }) => check === 'hooks');
  await producer.emits({ message: 'A <b> tag' });

  expect(await turn({}, { AGENT_CENTER_CHANNELS: 'other' })).toBe('');
  expect(await turn()).toContain('>A &amp;lt;b&amp;gt; tag<');
  expect((await home.run(['install', 'gemini'])).stdout).toContain('was set up already');
  expect(await hooks()).toMatchObject({
    status: 'ok',
    detail: expect.stringMatching(/hears shop-\w+\.\*, other/),
  });

  const { agent_token } = JSON.parse(home.read('.agent-center/profiles.json')).profiles.gemini;
  const { body } = await own.admin.get('/me').set('authorization', `Bearer ${agent_token}`);
  await own.admin.patch(`/agents/${body.slug}/grants`, { listen: 'other' });
  await expect
    .poll(hooks)
    .toMatchObject({ status: 'failed', fix: expect.stringContaining(`agent grant ${body.slug}`) });

  await home.run(['install', 'gemini', '--no-channels']);
  expect(home.read('.gemini/settings.json')).not.toContain('--channels');
});
