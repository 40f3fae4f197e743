import { defineConfig } from 'vitest/config';
import { LongFilesFirst } from './test/setup/long-files-first.ts';
import { deploymentStopper } from './test/setup/share.ts';
import { lacks } from './test/support/programs.ts';

// Generous, since they only end a test that has failed. No test asserts on speed.
const limits = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000, interval: 100 } },
};

// Servers are processes of their own, so files can share a worker and what it has imported.
const project = (name, include, more = {}) => ({
  test: { name, include, isolate: false, unstubEnvs: true, ...limits, ...more },
});

/** Scenarios against one kind of deployment, which all of them share. */
const scenarios = (name, files = ['**/*']) =>
  project(
    name,
    files.map((file) => `test/scenarios/${file}.test.ts`),
    { globalSetup: `test/setup/${name}.ts` },
  );

// A pooler in transaction mode breaks whatever outlives a transaction. These take each kind of transaction through
// it: a batch that is saved in parts, searches with their own time limits, triage that a stream follows, claims
// that race for a row's lock, and pruning in chunks.
const POOLED = ['batches', 'filters', 'snoozing', 'awareness/tasks', 'prune'];

// The embedded server runs the cluster's code, except that its queue is in Postgres, its rate limits and wake-ups are
// in memory, and one port serves everything. These scenarios depend on one of those.
const EMBEDDED = [
  '{posting,batches,idempotency,receipts,resolving,rate,reporting-runs,deadlines,agent-moves,erasing,prune}',
  '{stream,http,health-checks,mcp}',
  'awareness/{emitting,deliveries}',
  'otlp/protocol',
  'pings/destinations',
];

function scenarioProjects(mode) {
  if (lacks('postgres', 'redis-server')) return [scenarios('embedded')];
  return [
    scenarios('embedded', mode === 'both' ? undefined : EMBEDDED),
    scenarios('cluster'),
    ...(lacks('pgbouncer') ? [] : [scenarios('pgbouncer', POOLED)]),
  ];
}

const everyday = (mode) => [
  project('unit', ['{packages,services}/*/src/**/*.test.ts', 'web/src/**/*.test.ts']),
  ...scenarioProjects(mode),
  project('system', ['test/system/**/*.test.ts']),
  project('faults', ['test/faults/**/*.test.ts']),
  project('deploy', ['test/deploy/**/*.test.ts']),
  project('browser', ['test/browser/**/*.test.ts']),
];

export default defineConfig(({ mode }) => ({
  test: {
    // More than the cores of a small machine, because tests also wait for the product's timers.
    maxWorkers: 3,
    sequence: { sequencer: LongFilesFirst },
    reporters: ['default', deploymentStopper()],
    teardownTimeout: 60_000,
    // These download outside programs, so they run only when asked for.
    projects: mode === 'clients' ? [project('clients', ['test/clients/**/*.test.ts'])] : everyday(mode),
  },
}));
