import type { SentRunReport } from '@agent-center/contracts';
import type { SeededRandom } from '../random.ts';
import type { AgentName } from '../templates.ts';
import { MINUTE_MS, type RunEvent, SECOND_MS } from './event.ts';

type Ending = 'done' | 'failed' | 'lost';

interface Job {
  agent: AgentName;
  /** Starts its run ids, and is its cards' key. */
  key: string;
  name: string;
  stages: string[];
  result: string;
  error: string;
  /** A traced agent has token counts, and a link to its trace. */
  isTraced?: boolean;
  /** How its last run before the demo starts ends. */
  lastEnding: Ending;
}

export const JOBS: Job[] = [
  {
    agent: 'Ticket Triager',
    key: 'triage',
    name: 'Triage the new tickets',
    stages: ['Reading the queue', 'Searching the help center', 'Looking up orders', 'Drafting replies'],
    result: 'Replies are drafted for the new tickets',
    error: 'RateLimitError: the model refused three requests in a row',
    isTraced: true,
    lastEnding: 'done',
  },
  {
    agent: 'Eval Runner',
    key: 'evals',
    name: 'Score the support model',
    stages: ['Loading 1,200 cases', 'Asking the model', 'Grading the answers', 'Comparing with the baseline'],
    result: 'The support model is scored',
    error: 'ValueError: case 847 has no expected answer',
    isTraced: true,
    lastEnding: 'failed',
  },
  {
    agent: 'Backup Keeper',
    key: 'restore-drill',
    name: 'Test a restore of the orders database',
    stages: ['Fetching the last backup', 'Restoring it', 'Counting rows'],
    result: 'The last backup of orders restores whole',
    error: 'pg_restore: no space left on device',
    lastEnding: 'lost',
  },
];

/** The events of one run. It returns the time of the last. */
function* runOf(job: Job, start: number, ending: Ending, random: SeededRandom): Generator<RunEvent, number> {
  const { agent, key, name, stages, isTraced } = job;
  const run_id = `${key}-${Math.floor(start / SECOND_MS).toString(36)}`;
  let [at, input, output] = [start, 0, 0];
  const report = (fields: Partial<SentRunReport>): RunEvent => ({
    at,
    agent,
    kind: 'run',
    report: {
      run_id,
      name,
      ...(isTraced && {
        link: `https://traces.example.com/${run_id}`,
        input_tokens: input,
        output_tokens: output,
      }),
      ...fields,
    },
  });

  for (const detail of ending === 'done' ? stages : stages.slice(0, 2)) {
    input += random.between(4000, 30_000);
    output += random.between(200, 2500);
    yield report({ state: 'working', detail, expect_again_in: '5m' });
    at += random.between(15, 50) * SECOND_MS;
  }
  if (ending === 'lost') return at;

  const post =
    ending === 'done'
      ? { type: 'job.finished', group_key: `${key}/finished`, title: job.result }
      : {
          type: 'job.failed',
          group_key: `${key}/failed`,
          title: `${name} failed`,
          body: `\`\`\`\n${job.error}\n\`\`\``,
        };
  yield { at, agent, kind: 'fire', post: { ...post, run_id } };
  yield report({ state: ending, detail: ending === 'failed' ? job.error : undefined });
  return at;
}

const randomEnding = (random: SeededRandom): Ending =>
  random.next() < 0.85 ? 'done' : random.pick(['failed', 'failed', 'lost'] as const);

/** A job's runs without end: a few a day for the last week, and one after another from just before `now`. */
export function* runsOfJob(job: Job, now: number, random: SeededRandom): Generator<RunEvent, never> {
  for (let minutesAgo = 7 * 24 * 60; (minutesAgo -= random.between(180, 480)) > 90;)
    yield* runOf(job, now - minutesAgo * MINUTE_MS, randomEnding(random), random);
  yield* runOf(job, now - random.between(12, 40) * MINUTE_MS, job.lastEnding, random);

  for (let at = now - random.between(5, 25) * SECOND_MS; ; at += random.between(20, 120) * SECOND_MS)
    at = yield* runOf(job, at, at < now ? 'done' : randomEnding(random), random);
}
