// npm run bench [-- MEASURE…] [--seconds N] [--rounds N] [--cards N] [--asks N] [--runs N] [--flood TEXT]
// npm run bench -- --against FOLDER [--seconds N] [--rounds N]
import { cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { pathOf } from '../test/support/programs.ts';
import type { Defer, Options } from './feed.ts';
import { measureAwareness } from './measures/awareness.ts';
import { measureBackup } from './measures/backup.ts';
import { measureBlockers } from './measures/blockers.ts';
import { comparePosting } from './measures/compare.ts';
import { measureConfig } from './measures/config.ts';
import { measureDigest } from './measures/digest.ts';
import { measureErasing } from './measures/erasing.ts';
import { measureEscalation } from './measures/escalation.ts';
import { measureExport } from './measures/export.ts';
import { measureFairness } from './measures/fairness.ts';
import { measureHistory, measurePruning } from './measures/history.ts';
import { measureLive } from './measures/live.ts';
import { measureMoving } from './measures/moving.ts';
import { measureNow } from './measures/now.ts';
import { measurePeriods } from './measures/periods.ts';
import { measurePosting } from './measures/posting.ts';
import { measureRules } from './measures/rules.ts';
import { measureRunReads } from './measures/run-reads.ts';
import { measureRuns } from './measures/runs.ts';
import { measureScrubbing, measureSecretRules } from './measures/scrubbing.ts';
import { measureSpans } from './measures/spans.ts';
import { measureStartup } from './measures/startup.ts';
import { measureWorkers } from './measures/workers.ts';

const MEASURES = {
  posting: measurePosting,
  history: measureHistory,
  periods: measurePeriods,
  runs: measureRuns,
  'run-reads': measureRunReads,
  digest: measureDigest,
  pruning: measurePruning,
  moving: measureMoving,
  config: measureConfig,
  export: measureExport,
  erasing: measureErasing,
  live: measureLive,
  now: measureNow,
  fairness: measureFairness,
  spans: measureSpans,
  workers: measureWorkers,
  rules: measureRules,
  blockers: measureBlockers,
  escalation: measureEscalation,
  awareness: measureAwareness,
  startup: measureStartup,
  backup: measureBackup,
  scrubbing: measureScrubbing,
  'secret-rules': measureSecretRules,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: 'string', default: '8' },
    rounds: { type: 'string', default: '3' },
    cards: { type: 'string', default: '1000000' },
    asks: { type: 'string', default: '200000' },
    runs: { type: 'string', default: '1000000' },
    flood: { type: 'string', default: '' },
    against: { type: 'string' },
  },
});
const options: Options = {
  seconds: Number(values.seconds),
  rounds: Number(values.rounds),
  cards: Number(values.cards),
  asks: Number(values.asks),
  runs: Number(values.runs),
  flood: values.flood,
};
const chosen = positionals.length > 0 || values.against ? positionals : Object.keys(MEASURES);

const cleanups: (() => unknown)[] = [];
async function cleanUp(): Promise<void> {
  for (let cleanup; (cleanup = cleanups.pop());) await cleanup();
}
const defer: Defer = (cleanup) => cleanups.push(cleanup);
process.on('SIGINT', () => void cleanUp().then(() => process.exit(130)));

try {
  if (!chosen.every((name) => name in MEASURES))
    throw new Error(`The measures are: ${Object.keys(MEASURES).join(', ')}`);
  for (const program of [
    'wrk',
    'postgres',
    'redis-server',
    ...(chosen.includes('now') ? ['chromium' as const] : []),
    ...(chosen.includes('posting') ? ['ntfy' as const] : []),
  ] as const)
    pathOf(program);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.versions.node}`,
);
for (const name of chosen) await MEASURES[name](options, defer).finally(cleanUp);
if (values.against) await comparePosting(values.against, options, defer).finally(cleanUp);
