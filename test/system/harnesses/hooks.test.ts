import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { titles } from '../../support/cards.ts';
import { faultyProxy } from '../../support/faulty-proxy.ts';
import { ownServer } from '../../support/own-server.ts';
import { teamOn } from '../../support/team.ts';
import { pipeInto } from '../../support/terminal.ts';
import { installed } from './user-home.ts';
import { PAYLOADS, QUESTION } from './payloads.ts';

const own = ownServer();
const test = teamOn(own);
const claude = PAYLOADS['claude-code'];

test.for(Object.keys(PAYLOADS))(
  '%s: a session, from its start to its end',
  async (harness, { env, inbox }) => {
    const { start, contextIn, calm, waits, ask, goesOn, dies } = PAYLOADS[harness];
    const fire = await installed(harness, env);

    expect(contextIn(JSON.parse(await fire(start)), start)).toContain('`request_input` is only for');
    // Cursor may have dropped that, so it is given once more.
    if (harness === 'cursor') expect(await fire(calm[0])).toContain('`request_input` is only for');
    for (const payload of calm) expect(await fire(payload)).toBe('');
    if (waits) {
      for (const payload of waits) await fire(payload);
      await expect
        .poll(inbox.cards)
        .toMatchObject([{ title: ask, category: 'attention', source_app: harness, run_id: 'abc123' }]);
      await fire(goesOn);
      await expect.poll(inbox.cards).toEqual([]);
    }
    if (dies) {
      await fire(dies);
      await expect
        .poll(inbox.cards)
        .toMatchObject([{ type: 'run.failed', priority: 'high', category: 'activity' }]);
    }

    const archived = await inbox.cards({ archived: true });
    expect(archived).toMatchObject(waits ? [{ occurrences: 1 }] : []);
    expect(JSON.stringify(archived)).not.toContain('hunter2');
  },
);

test('a long turn is a run that says where it is, and its end is an ask until the session ends', async ({
  env,
  inbox,
}) => {
  const fire = await installed('claude-code', env, ['--your-turn-after', '0']);
  const cwd = fire.home.project;
  execFileSync('git', ['init', '--quiet', '--initial-branch=fix/cart', cwd]);
  const inEditor = (payload: object) =>
    fire({ ...claude.start, ...payload, cwd }, { TERM_PROGRAM: 'vscode' });
  const runs = async () => (await inbox.get('/runs')).body.items;

  await inEditor({ hook_event_name: 'UserPromptSubmit', prompt: 'Ship it' });
  await inEditor({ hook_event_name: 'Stop' });
  await expect.poll(runs).toMatchObject([
    {
      name: 'my shop #6ca1: Ship it',
      state: 'waiting',
      branch: 'fix/cart',
      terminal_link: expect.stringMatching(/^vscode:\/\/file\/.*my%20shop$/),
      ask: { title: expect.stringContaining('Your turn') },
    },
  ]);
  expect(await inbox.cards()).toMatchObject([{ priority: 'high', body: expect.stringContaining('VS Code') }]);

  await inEditor({ hook_event_name: 'SessionEnd' });
  await expect.poll(runs).toMatchObject([{ state: 'done', ask: null }]);
});

test('a server from before runs gets the cards, and doctor does not complain', async ({ env, inbox }) => {
  const proxy = await faultyProxy(own.server.url);
  proxy.missingPath = '/api/v1/ingest/runs';
  const fire = await installed('cursor', { ...env, AGENT_CENTER_URL: proxy.url });
  // This hook waits for its sender.
  await fire(PAYLOADS.cursor.dies);
  expect(await inbox.cards()).toMatchObject([{ type: 'run.failed' }]);

  const { sessionEnd, beforeSubmitPrompt, ...hooks } = JSON.parse(fire.home.read('.cursor/hooks.json')).hooks;
  fire.home.write('.cursor/hooks.json', JSON.stringify({ version: 1, hooks }));
  // A call that had failed would come after this, as the last thing that doctor says.
  expect((await fire.home.checksHooks()).detail).toContain('installing again would add what its runs need');
});

test("a question is an ask in its own words, which a subagent's work leaves open", async ({ env, inbox }) => {
  const fire = await installed('claude-code', env);
  await fire(QUESTION);
  // Twice at once, as when both the user and the project have the hooks.
  await Promise.all([fire(claude.waits[1]), fire(claude.waits[1])]);
  await expect
    .poll(async () => titles(await inbox.cards()))
    .toEqual(['my shop: Claude Code asks: Which region?']);

  await fire({ ...claude.goesOn, agent_id: 'helper' });
  await fire(claude.waits[1]);
  await fire({ ...claude.start, hook_event_name: 'SessionEnd', reason: 'other' });

  await expect.poll(inbox.cards).toEqual([]);
  expect(await inbox.cards({ archived: true })).toMatchObject([{ occurrences: 1 }]);
});

test("Gemini CLI's ask stays open through another call's BeforeTool, which version 1.0.0 installed for every tool", async ({
  env,
  inbox,
}) => {
  const { waits, goesOn } = PAYLOADS.gemini;
  const fire = await installed('gemini', env);

  await fire(waits[0]);
  await expect.poll(inbox.cards).toHaveLength(1);
  await fire({ ...goesOn, hook_event_name: 'BeforeTool' });
  await fire({ ...waits[0], details: { type: 'exec', rootCommand: 'make' } });

  // Had the first ask been closed, the second dialog would have opened a card of its own.
  await expect.poll(inbox.cards).toMatchObject([{ title: expect.stringContaining('make'), occurrences: 2 }]);
});

test('two sessions that wait for the same tool in the same folder are two decisions', async ({
  env,
  fleet,
  inbox,
}) => {
  const other = await own.admin.addAgent({ fleet });
  for (const [session_id, token] of [
    ['first', env.AGENT_CENTER_TOKEN],
    ['second', other.record.token],
  ]) {
    const fire = await installed('codex', { ...env, AGENT_CENTER_TOKEN: token });
    await fire({ ...PAYLOADS.codex.waits[0], session_id });
  }

  await expect.poll(inbox.cards).toHaveLength(2);
  expect((await inbox.get('/blockers')).body.items).toEqual([]);
});

test.for([[[]], [[claude.dies]]])(
  'an API error that ends the transcript is reported once, after the hooks %#',
  async ([earlier], { env, inbox }) => {
    const fire = await installed('claude-code', env);
    const content = [{ type: 'text', text: 'API Error: 529' }];
    const entry = { type: 'assistant', timestamp: new Date(), isApiErrorMessage: true, message: { content } };
    fire.home.write('run.jsonl', `${'x'.repeat(300_000)}\n${JSON.stringify(entry)}\n{"type":"cost-state"}\n`);
    const end = {
      ...claude.start,
      hook_event_name: 'SessionEnd',
      transcript_path: `${fire.home.HOME}/run.jsonl`,
    };

    for (const payload of [...earlier, end, end]) await fire(payload);

    await expect.poll(inbox.cards).toMatchObject([{ type: 'run.failed', occurrences: 1 }]);
  },
);

test('with the server away a hook ends well, and its ask arrives once that is back', async ({
  env,
  inbox,
}) => {
  const proxy = await faultyProxy(own.server.url);
  const fire = await installed('codex', { ...env, AGENT_CENTER_URL: proxy.url });
  const before = proxy.requests;
  proxy.close();

  await fire(PAYLOADS.codex.waits[0]);
  await expect.poll(() => proxy.requests).toBeGreaterThan(before);
  proxy.open();

  await expect.poll(inbox.cards).toMatchObject([{ title: PAYLOADS.codex.ask, occurrences: 1 }]);
});

test('what could not be delivered shows in doctor', async ({ env, agent }) => {
  const fire = await installed('claude-code', env);
  await own.admin.delete(`/agents/${agent.record.slug}`);
  await expect.poll(async () => (await agent.posts()).status).toBe(401);

  await fire(claude.dies);

  await expect
    .poll(async () => (await fire.home.checksHooks()).detail)
    .toMatch(/last call to the server.*failed/);
});

test("one variable switches them off, and Cursor's run of Claude Code's hooks does nothing", async ({
  env,
  inbox,
}) => {
  const fire = await installed('claude-code', env);
  for (const payload of [claude.start, claude.dies]) {
    expect(await fire(payload, { AGENT_CENTER_HOOKS: 'OFF' })).toBe('');
    expect(await fire({ ...payload, cursor_version: '2.4.0' })).toBe('');
  }
  expect([await inbox.cards(), fire.home.has('.agent-center/hooks')]).toEqual([[], false]);
});

test.for([
  [['claude-code'], ''],
  [['claude-code'], 'not JSON}'],
  [['claude-code'], '{"hook_event_name": "constructor", "session_id": "a"}'],
  [['claude-code', '--unknown', '--profile'], '{}'],
  [['nothing', 'more'], JSON.stringify(claude.start)],
] as const)('hook %j exits 0 and prints nothing for %j', async ([args, input]) => {
  expect(await pipeInto(['hook', ...args], {}, input)).toMatchObject({ code: 0, stdout: '' });
});
