import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Category, Client, NewPost, Posted, Resolved, RunChange } from '@agent-center/client';
import { RunReporter } from '@agent-center/client/internal';
import { fenced } from '@agent-center/contracts/fenced';
import { oneLine, printWarnings, shortDuration } from '../common/output.ts';
import { cardFields, type CardOptions, RUN_ID_VARIABLE, type SendOptions } from '../posting/options.ts';
import { sendReport } from '../posting/send-report.ts';
import { actAs, chooseTarget } from '../profiles/index.ts';
import { type JobOptions, TERMINAL_NOTE } from './options.ts';
import { type JobResult, runJob } from './run-job.ts';

/** Leaves room in a body of 4,000 for the sentences before it, and for its fences. */
const MAX_OUTPUT = 3500;
/** A job that ends sooner is reported only then. */
const FIRST_REPORT_MS = 1000;

export interface WrapOptions extends SendOptions, CardOptions, JobOptions {
  category: Category;
  runId?: string;
}

/** The post leaves out the command's arguments, since they often include passwords. */
function failurePost(name: string, result: JobResult, options: WrapOptions): NewPost {
  const output = result.output ? `\n\n${fenced(result.output)}` : '';
  const note = result.usedTerminal ? ` ${TERMINAL_NOTE}` : '';
  return {
    ...cardFields(options),
    type: 'job.failed',
    category: options.category,
    group_key: name,
    title: oneLine(`${name} failed: ${result.ending}`),
    body: `It ran for ${shortDuration(result.durationMs)} on ${hostname()}.${note}${output}`,
    metadata: { exit_code: result.code, duration_ms: Math.round(result.durationMs), host: hostname() },
  };
}

const endOf = ({ code, ending }: JobResult): RunChange =>
  code === 0 ? { state: 'done' } : { state: 'failed', detail: oneLine(ending) };

/** Runs the job and ends as it did, even if the server cannot be told. */
export function wrap(name: string, command: string[], options: WrapOptions): Promise<never> {
  const run_id = options.runId?.trim() || randomUUID();
  process.env[RUN_ID_VARIABLE] = run_id;
  const asAgent = async <Result>(send: (client: Client) => Promise<Result>): Promise<Result> =>
    actAs(chooseTarget(options), 'agent', send, { retryForMs: options.retryFor });
  const reporter = new RunReporter(
    (...sent) => asAgent((client) => sendReport(client, ...sent)),
    { run_id, name, link: options.link, detail: `On ${hostname()}` },
    FIRST_REPORT_MS,
  );

  async function changeCard(result: JobResult): Promise<Posted | Resolved> {
    const outcome = await asAgent<Posted | Resolved>((client) =>
      result.code === 0
        ? client.resolve(name)
        : client.post({ ...failurePost(name, result, options), run_id }),
    );
    printWarnings(outcome);
    return outcome;
  }
  function report(result: JobResult): Promise<void> {
    const last = endOf(result);
    // The job's own reports are timed by the server's clock, so a slow one here must not put the end before them.
    return reporter.end(() => changeCard(result), { ...last, at: undefined });
  }
  return runJob(
    { ...options, command, title: `agent-center wrap ${name}`, maxOutput: MAX_OUTPUT },
    report,
    `Agent Center was not told how ${name} ended.`,
  );
}
