import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { constants, devNull } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { extraStdio } from './descriptors.ts';
import { isStopped } from './process-info.ts';
import { FORWARDED_SIGNALS } from './signals.ts';

/**
 * Prints the number of each signal that it gets, and answers each line with an empty one. A line may hold the
 * job's id. Some shells end `read` on a signal, so only a failure without one is the end of the input.
 */
const SCRIPT = `
trap '' PIPE XFSZ SEGV BUS FPE ILL
for number do trap "signalled=1; echo $number" "$number"; done
while signalled=; do
  if read -r line; then job=\${line:-$job}; echo
  elif [ -z "$signalled" ]; then break
  fi
done
[ -z "$job" ] || kill -9 "$job"`;

/**
 * A shell in the same process group as this process and the job. Node cannot tell whom a signal was sent to, but
 * one that this shell gets too was sent to the whole group. The shell also kills the job if this process is killed.
 */
export class GroupMonitor {
  /** The numbers of the signals that the shell has reported. */
  readonly received = new Set<number>();
  readonly #shell: ChildProcess;
  readonly #awaitingAnswer: ((isRunning: boolean) => void)[] = [];
  #isRunning = true;

  /** The shell must not hold the job's `extraDescriptors` open, so it gets the null device in their place. */
  constructor(extraDescriptors: number[]) {
    const nothing = openSync(devNull, 'r');
    const numbers = FORWARDED_SIGNALS.map((signal) => String(constants.signals[signal]));
    this.#shell = spawn('/bin/sh', ['-c', SCRIPT, 'agent-center', ...numbers], {
      stdio: ['pipe', 'pipe', 'ignore', ...extraStdio(extraDescriptors, () => nothing)],
      env: {},
    });
    closeSync(nothing);
    this.#shell.on('error', () => undefined).stdin?.on('error', () => undefined);
    createInterface(this.#shell.stdout as Readable)
      .on('line', (line) => (line ? this.received.add(Number(line)) : this.#awaitingAnswer.shift()?.(true)))
      .on('close', () => {
        this.#isRunning = false;
        for (const answer of this.#awaitingAnswer.splice(0)) answer(false);
      });
  }

  #ask(line: string): Promise<boolean> {
    if (!this.#isRunning) return Promise.resolve(false);
    this.#shell.stdin?.write(`${line}\n`);
    return new Promise((resolve) => this.#awaitingAnswer.push(resolve));
  }

  /** Resolves once `received` has every signal that the shell has got so far, or to false if there is no shell. */
  catchUp(): Promise<boolean> {
    return this.#ask('');
  }

  watch(jobPid: number): void {
    void this.#ask(String(jobPid));
  }

  get isStopped(): boolean {
    return this.#shell.pid !== undefined && isStopped(this.#shell.pid);
  }

  resume(): void {
    this.#shell.kill('SIGCONT');
  }

  stop(): void {
    this.#shell.kill('SIGKILL');
  }
}
