import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { pathOf } from '../../test/support/programs.ts';
import { removeFolder, scratchFolder } from '../../test/support/scratch.ts';

const SCRIPT = fileURLToPath(new URL('workload.lua', import.meta.url));

export type Shape =
  | 'repeats'
  | 'deadlines'
  | 'batches'
  | 'many-agents'
  | 'one-card'
  | 'new-cards'
  | 'signals'
  | 'ntfy';

export interface Load {
  url: string;
  shape: Shape;
  category?: 'attention' | 'activity';
  /** Sends the words of lone asks, of failures and of one large blocker, in place of the usual ones. */
  isMixed?: boolean;
  /** Gives each post a `run_id`: one for each agent, or a new one each time. */
  runs?: 'shared' | 'new';
  tokens?: string[];
  seconds: number;
  connections?: number;
  expectRefusals?: boolean;
}

export interface LoadResult {
  /** Posts acknowledged each second. */
  rate: number;
  acknowledged: number;
  /** Posts sent, including those that were still in flight when the run ended. */
  sent: number;
  /** Latency in milliseconds, as is `p99`. */
  p50: number;
  p99: number;
}

export async function runLoad({
  url,
  shape,
  category = 'activity',
  isMixed,
  runs,
  tokens = ['none'],
  seconds,
  connections = 64,
  expectRefusals,
}: Load): Promise<LoadResult> {
  const folder = scratchFolder();
  try {
    const tokenFile = join(folder, 'tokens');
    writeFileSync(tokenFile, tokens.join('\n'));
    const options = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout=60s', '-s', SCRIPT];
    const { stdout } = await promisify(execFile)(pathOf('wrk'), [
      ...options,
      url,
      '--',
      shape,
      tokenFile,
      randomInt(2 ** 30, 2 ** 31).toString(36),
      category,
      isMixed ? 'mixed' : 'usual',
      runs ?? 'none',
    ]);
    const result = JSON.parse(stdout.trim().split('\n').at(-1));
    if (result.failed > 0 && !expectRefusals)
      throw new Error(`${result.failed} requests to ${url} failed under the ${shape} load`);
    const acknowledged = result.requests * (shape === 'batches' || shape === 'signals' ? 100 : 1);
    return {
      rate: acknowledged / result.seconds,
      acknowledged,
      sent: result.sent,
      p50: result.p50,
      p99: result.p99,
    };
  } finally {
    removeFolder(folder);
  }
}
