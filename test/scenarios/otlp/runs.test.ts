import { describe, expect } from 'vitest';
import { githubToken } from '../../support/fake-secrets.ts';
import { test } from '../../support/scenario.ts';
import { agentSpan, modelSpan, sendSpans, span } from '../../support/spans.ts';

const runsOf = async (inbox) =>
  (await inbox.get('/runs').expect(200)).body.items.toSorted((a, b) => a.name.localeCompare(b.name));
const durationOf = ({ started_at, ended_at }) => Date.parse(ended_at) - Date.parse(started_at);
const openInference = (kind, name, fields = {}, more = {}) =>
  span({ ...fields, name, attributes: { 'openinference.span.kind': kind, ...more } });
const missing = (ledger) => ({ exception: { type: 'KeyError', message: `No ledger ${ledger}` } });

test('tokens that come early, late and twice, through any replica, count once', async ({ agent, inbox }) => {
  const end = Date.now() - 60_000;
  const flow = agentSpan('close', { start: end - 9000, end });
  const step = span({ parent: flow, start: end - 8000, end: end - 1000 });
  const inner = agentSpan('match', { parent: flow, start: end - 900, end: end - 100 });
  const early = modelSpan(100, 10, { parent: step, start: end - 7000, end: end - 6000 });
  const late = modelSpan(20, 2, { parent: inner, start: end - 800, end: end - 700 });

  for (const sent of [early, step, flow, inner, early, late, flow, late])
    await sendSpans(agent, sent).expect(200);

  const runs = await runsOf(inbox);
  expect(runs).toMatchObject([
    {
      name: 'close',
      run_id: flow.runId,
      state: 'done',
      input_tokens: 120,
      output_tokens: 12,
      ended_at: new Date(end).toISOString(),
    },
    { name: 'match', state: 'done', input_tokens: 20, output_tokens: 2 },
  ]);
  expect(runs.map(durationOf)).toEqual([9000, 800]);
  expect(await inbox.cards()).toEqual([]);
});

test('tokens whose own agent comes late are taken back from the one that stood in', async ({
  agent,
  inbox,
}) => {
  const end = Date.now();
  const flow = agentSpan('flow', { end, start: end - 2000 });
  const [other, own] = ['other', 'own'].map((name) => agentSpan(name, { parent: flow, end }));

  for (const sent of [flow, other, modelSpan(5, 1, { parent: own, end }), own])
    await sendSpans(agent, sent).expect(200);

  expect((await runsOf(inbox)).map(({ input_tokens }) => input_tokens)).toEqual([5, null, 5]);
});

test("OpenInference's agents and outermost chains are runs, and other spans are not", async ({
  agent,
  inbox,
}) => {
  const request = span({ name: 'POST /ask' });
  const graph = openInference('CHAIN', 'graph', { parent: request });
  const node = openInference('CHAIN', 'node', { parent: graph });
  const model = openInference('LLM', 'model', { parent: node }, { 'llm.token_count.prompt': 7 });

  await sendSpans(agent, node).expect(200);
  await sendSpans(
    agent,
    model,
    openInference('AGENT', 'helper', { parent: node }),
    graph,
    request,
    span(),
  ).expect(200);

  expect(await runsOf(inbox)).toMatchObject([
    { name: 'graph', input_tokens: 7, output_tokens: null },
    { name: 'helper', input_tokens: null },
  ]);
});

test('a wrong clock keeps the duration, and the run ends on arrival', async ({ agent, inbox }) => {
  const before = Date.now();
  const spans = [agentSpan('ahead', { end: before + 1e10 }), agentSpan('behind', { end: 5000 })];
  await sendSpans(agent, ...spans).expect(200);
  const runs = await runsOf(inbox);
  await sendSpans(agent, ...spans).expect(200);

  expect(runs.map(durationOf)).toEqual([1000, 1000]);
  expect((await runsOf(inbox)).map(durationOf)).toEqual([1000, 1000]);
  for (const { ended_at } of runs)
    expect(Date.parse(ended_at)).toSatisfy((at: number) => at >= before && at <= Date.now());
});

describe('a failure', () => {
  test('folds by agent and error, and counts once even after its card is archived', async ({
    agent,
    inbox,
  }) => {
    const first = agentSpan('close', missing(1));
    await sendSpans(agent, first, first, agentSpan('close', missing(2))).expect(200);
    const [card] = await inbox.cards();
    await inbox.triages(card, 'archive').expect(200);

    await sendSpans(
      agent,
      first,
      agentSpan('match', missing(3)),
      agentSpan('close', { error: 'Timed out' }),
    ).expect(200);

    expect(card).toMatchObject({
      type: 'run.failed',
      priority: 'high',
      occurrences: 2,
      run: expect.any(String),
    });
    expect((await inbox.cards()).map(({ title }) => title).sort()).toEqual([
      'close failed: Timed out',
      'match failed: KeyError: No ledger 3',
    ]);
    expect((await runsOf(inbox)).map(({ state }) => state)).toEqual(Array(4).fill('failed'));
  });

  test('raises one card as it passes up through nested agents', async ({ agent, inbox }) => {
    const end = Date.now();
    const flow = agentSpan('flow', { end, error: 'Step failed: KeyError: No ledger 1' });
    const outer = agentSpan('outer', { end, parent: flow, ...missing(1) });
    const inner = agentSpan('inner', { end, parent: outer, ...missing(1) });

    for (const sent of [inner, flow, outer, flow]) await sendSpans(agent, sent).expect(200);

    expect(await inbox.cards()).toMatchObject([{ run_id: inner.runId, occurrences: 1 }]);
    expect(await runsOf(inbox)).toMatchObject(Array(3).fill({ state: 'failed' }));
  });

  test("of the Agents SDK's last call to a model is its agent's, which the SDK does not mark", async ({
    agent,
    inbox,
  }) => {
    const [down, retried] = ['down', 'retried'].map((name) => openInference('AGENT', name));
    const refused = {
      error: "Error getting response: {'error': 'Connection error.'}",
      end: Date.now() - 500,
    };
    const calls = [{ parent: down, ...refused }, { parent: retried }, { parent: retried, ...refused }];

    await sendSpans(
      agent,
      ...calls.map((call) => openInference('LLM', 'response', call)),
      down,
      retried,
    ).expect(200);

    expect(await runsOf(inbox)).toMatchObject([{ state: 'failed' }, { state: 'done' }]);
    expect(await inbox.cards()).toMatchObject([{ run_id: down.runId }]);
  });

  test('keeps the end of a long stack, and no secret', async ({ agent, inbox }) => {
    const secret = githubToken();
    const stacktrace = `Traceback (most recent call last):\n${'  File "a.py", line 1\n'.repeat(20_000)}AuthError: Refused ${secret}`;

    await sendSpans(
      agent,
      agentSpan(`sync ${secret}`, {
        exception: { type: 'AuthError', message: `Refused ${secret}`, stacktrace },
      }),
    ).expect(200);

    const cards = await inbox.cards();
    expect(cards[0].body).toMatch(/\[…\].*AuthError: Refused \[redacted[^\n]*\n```$/s);
    expect(cards[0].body.length).toBeLessThanOrEqual(4000);
    expect(JSON.stringify([cards, await runsOf(inbox)]).toLowerCase()).not.toContain(secret.toLowerCase());
  });

  test('is not a tool error that was got over, nor an interrupt', async ({ agent, inbox }) => {
    const recovered = agentSpan('recovered');
    const tool = span({
      parent: recovered,
      attributes: { 'gen_ai.operation.name': 'execute_tool' },
      ...missing(1),
    });
    const paused = agentSpan('paused', {
      exception: { type: 'langgraph.errors.GraphInterrupt', message: 'Which?' },
    });

    await sendSpans(agent, tool, recovered, paused).expect(200);

    expect(await runsOf(inbox)).toMatchObject([
      { name: 'paused', state: 'done', detail: 'Interrupted to wait for input' },
      { name: 'recovered', state: 'done', detail: null },
    ]);
    expect(await inbox.cards()).toEqual([]);
  });
});
