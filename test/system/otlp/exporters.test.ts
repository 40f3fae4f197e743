import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import type { Agent } from '../../support/actors.ts';
import { holdAgent, newPassword } from '../../support/erasing.ts';
import { ownServer, restart } from '../../support/own-server.ts';
import { query } from '../../support/postgres.ts';
import { lacks } from '../../support/programs.ts';
import { python } from '../../support/python.ts';
import { agentSpan, modelSpan, sendSpans, span } from '../../support/spans.ts';

const own = ownServer({
  TRACE_URL_TEMPLATE: 'https://traces.example.com/{trace_id}?span={span_id}',
  LOG_LEVEL: 'debug',
});
const PROMPT = newPassword();
/** An exporter would give up on a busy server after ten seconds. Node reads milliseconds here, and Python seconds. */
const LONG_TIMEOUT = { OTEL_EXPORTER_OTLP_TIMEOUT: '30000' };
const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** The variables that the manual says to export. */
function documentedEnv({ record }: Agent): Record<string, string> {
  const page = readFileSync(beside('../../../docs/connect/opentelemetry.md'), 'utf8')
    .replaceAll(/https?:\/\/[^/\s]+/g, own.server.url)
    .replaceAll('an_…', record.token);
  return Object.fromEntries(
    [...page.matchAll(/^export (\w+)=(.+)$/gm)].map(([, name, value]) => [name, value]),
  );
}

/** Every row of every table, the queue's included, and the log. */
async function everythingKept(): Promise<string> {
  const rows = await query(
    own.site.databaseUrl,
    `SELECT query_to_xml(format('TABLE %I.%I', schemaname, relname), false, false, '') FROM pg_stat_user_tables`,
  );
  return JSON.stringify(rows) + own.server.output;
}

async function runNode(env: Record<string, string>): Promise<string> {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [beside('agent.js')], { env });
  return stdout + stderr;
}

async function expectRunsFrom(runAgent: typeof runNode, env: Record<string, string>) {
  const agent = await own.admin.addAgent();
  const ofAgent = { agent: agent.record.slug };

  expect(await runAgent({ ...documentedEnv(agent), ...LONG_TIMEOUT, ...env, PROMPT })).toBe('');

  const runs = (await own.admin.get('/runs', ofAgent)).body.items.toSorted((a, b) =>
    a.name.localeCompare(b.name),
  );
  const tokens = { input_tokens: 200, output_tokens: 14 };
  const link = `https://traces.example.com/${runs[0].run_id.replace('-', '?span=')}`;
  expect(runs).toMatchObject([
    { name: 'fails', state: 'failed', link, ...tokens },
    { name: 'pauses', state: 'done', ...tokens },
    { name: 'succeeds', state: 'done', ...tokens },
  ]);
  expect(await own.admin.cards(ofAgent)).toMatchObject([
    {
      title: expect.stringMatching(/^fails failed: \w+Error: No ledger 12$/),
      body: expect.stringMatching(/agent\.(py|js)/),
      source_link: link,
      run: runs[0].id,
    },
  ]);
  expect(await everythingKept()).not.toContain(PROMPT);
}

test.skipIf(lacks('python'))("Python's exporter shows its runs and a card, and logs nothing", () =>
  expectRunsFrom((env) => python([beside('agent.py')], env), { OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' }),
);

test.for([
  {},
  { OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
  { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
  { OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip' },
])("Node's exporter does so too, with %j", (env) => expectRunsFrom(runNode, env));

test('no prompt is queued, and nothing at all of a trace that has only plain spans', async () => {
  const agent = await own.admin.addAgent();
  const attributes = { 'gen_ai.input.messages': PROMPT };
  const [run, plain] = [agentSpan('queued', { attributes, error: 'No' }), span()];
  const held = await holdAgent(agent);

  const reply = sendSpans(
    agent,
    run,
    modelSpan(1, 1, { parent: run, attributes, error: PROMPT }),
    plain,
  ).then();
  await held.waitedFor();
  const kept = await everythingKept();
  await held.release();

  expect((await reply).status).toBe(200);
  expect(kept).toContain(run.runId);
  expect(kept).not.toContain(PROMPT);
  expect(kept).not.toContain(plain.spanContext().traceId);
});

test('the ids of spans are deleted when they expire, and a repeat after that still counts once', async () => {
  const agent = await own.admin.addAgent();
  const ofAgent = { agent: agent.record.slug };
  const outer = agentSpan('outer', { error: 'No' });
  const inner = agentSpan('inner', { parent: outer, error: 'No' });
  const [first, second] = [modelSpan(1, 1, { parent: outer }), modelSpan(1, 1, { parent: outer })];
  await sendSpans(agent, inner, first, second).expect(200);
  await sendSpans(agent, outer).expect(200);
  const sql = async (text: string) => {
    // The embedded Postgres has another port after each start.
    const url = own.folder.urlOn((await own.folder.running()).port);
    return query(url, `${text} WHERE agent_id = $1`, [agent.record.id]);
  };

  await sql("UPDATE span_trees SET expires_at = expires_at - interval '61 minutes'");
  await restart(own.server);
  await expect.poll(() => sql('SELECT FROM span_trees')).toEqual([]);
  await sendSpans(agent, outer, first).expect(200);

  expect(await own.admin.cards(ofAgent)).toMatchObject([{ occurrences: 1 }]);
  expect((await own.admin.get('/runs', { ...ofAgent, run_id: outer.runId })).body.items).toMatchObject([
    { input_tokens: 2 },
  ]);
});
