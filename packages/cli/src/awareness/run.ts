import { hostname } from 'node:os';
import { redactCommand } from '@agent-center/client/internal';
import { withoutTerminalCodes } from '@agent-center/contracts/terminal-codes';
import { cut, oneLine, shortDuration } from '../common/output.ts';
import type { SendOptions } from '../posting/options.ts';
import { type JobOptions, TERMINAL_NOTE } from '../wrap/options.ts';
import { type JobResult, runJob } from '../wrap/run-job.ts';
import { withChannel } from './connect.ts';

const MAX_OUTPUT = 8000;

export interface RunOptions extends SendOptions, JobOptions {
  kind?: string;
  slow: number;
}

/** Runs the command and ends as it did, even if the event cannot be emitted. */
export function run(name: string, words: string[], options: RunOptions): Promise<never> {
  async function report({ code, ending, durationMs, output, usedTerminal }: JobResult): Promise<void> {
    if (code === 0 && durationMs < options.slow) return;
    const plainWords = words.map(withoutTerminalCodes);
    const command = cut(oneLine(options.redact ? redactCommand(plainWords) : plainWords.join(' ')), 200);
    const event = {
      ...(code === 0
        ? {
            kind: 'command.slow',
            severity: 'normal' as const,
            message: `${command} took ${shortDuration(durationMs)}`,
          }
        : {
            kind: 'command.failed',
            severity: 'high' as const,
            message: `${command} failed: ${cut(oneLine(ending), 500)}`,
          }),
      ...(options.kind && { kind: options.kind }),
      source: hostname(),
      payload: {
        exit_code: code,
        duration_ms: Math.round(durationMs),
        output,
        ...(usedTerminal && { note: TERMINAL_NOTE }),
      },
    };
    await withChannel(options, name, (channel) => channel.emit(event));
  }

  return runJob(
    { ...options, command: words, title: `agent-center run ${name}`, maxOutput: MAX_OUTPUT },
    report,
    `${name} was not told how the command ended.`,
  );
}
