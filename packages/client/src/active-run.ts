import { fenced } from '@agent-center/contracts/fenced';
import { newKey, type NewPost, type Posted, type PostOptions, post, resolve } from './posting.ts';
import { reportRun } from './report-run.ts';
import { type RunChange, RunReporter } from './run-reporter.ts';
import type { Transport } from './transport.ts';

export interface RunOptions extends Omit<RunChange, 'name' | 'state'> {
  /** A new one is made if you leave it out. Give an earlier run's to go on with it. */
  run_id?: string;
  /** Called if the server cannot be told how the run ended. Unless it is set, a warning is printed. */
  onUnreported?: (error: unknown) => void;
}

/** A run whose work is under way. What it posts becomes its steps. */
export interface ActiveRun {
  readonly run_id: string;
  post(post: NewPost, options?: PostOptions): Promise<Posted>;
  /** Posts an ask. The run is waiting until that is resolved or archived. */
  ask(ask: Omit<NewPost, 'type' | 'category'> & { type?: string }, options?: PostOptions): Promise<Posted>;
  /** Changes what its row says, such as its `detail` or its token counts. */
  report(change: RunChange): Promise<void>;
}

const failureKey = (name: string): string => `run/${[...name.trim()].slice(0, 190).join('')}`;
const firstLineOf = (error: unknown): string => String(error).trim().split('\n', 1)[0] ?? '';

function stackOf(error: unknown, depth = 0): string {
  if (!(error instanceof Error)) return String(error);
  const cause =
    error.cause !== undefined && depth < 5 ? `\nCaused by: ${stackOf(error.cause, depth + 1)}` : '';
  return (error.stack ?? String(error)) + cause;
}

function failurePost(name: string, error: unknown, link: string | undefined): NewPost {
  return {
    type: 'run.failed',
    priority: 'high',
    group_key: failureKey(name),
    title: `${name} failed: ${firstLineOf(error)}`,
    body: fenced(stackOf(error)),
    source_link: link,
  };
}

export async function asRun<Result>(
  transport: Transport,
  name: string,
  work: (run: ActiveRun) => Result | Promise<Result>,
  options: RunOptions,
): Promise<Result> {
  const warn = (error: unknown): void =>
    console.warn(`Agent Center was not told how ${name} ended. ${String(error)}`);
  const { run_id = newKey(), onUnreported = warn, ...first } = options;
  const reporter = new RunReporter((...sent) => reportRun(transport, ...sent), { ...first, run_id, name });
  const run: ActiveRun = {
    run_id,
    post: (newPost, how = {}) => post(transport, { ...newPost, run_id }, how),
    ask: (ask, how) => run.post({ type: 'input.needed', ...ask, category: 'attention' }, how),
    report: (change) => reporter.report(change),
  };

  let result: Result;
  try {
    result = await work(run);
  } catch (error) {
    const raiseCard = (): Promise<Posted> => run.post(failurePost(name, error, first.link));
    await reporter.end(raiseCard, { state: 'failed', detail: firstLineOf(error) }).catch(onUnreported);
    throw error;
  }
  await reporter.end(() => resolve(transport, failureKey(name), {}), { state: 'done' }).catch(onUnreported);
  return result;
}
