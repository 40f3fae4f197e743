import type { Command } from 'commander';
import { redactOption } from '../posting/options.ts';

/** What both `wrap` and `run` can be told about a job's output. */
export interface JobOptions {
  /** If false, the job writes straight to this process's descriptors. */
  output: boolean;
  /** Whether to keep output that goes to a terminal too. */
  capture?: boolean;
  redact: boolean;
}

export const TERMINAL_NOTE = 'Output that went to the terminal is kept only with `--capture`.';

export function withJobOptions(command: Command): Command {
  return command
    .option('--no-output', "do not send the end of the command's output")
    .option('--capture', 'also keep output that goes to a terminal; the command then writes to a pipe')
    .addOption(redactOption());
}
