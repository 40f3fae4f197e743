import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { redact } from '@agent-center/client/internal';
import { oneLine, warn } from '../common/output.ts';
import { extraDescriptors, release, useBlockingOutput } from './descriptors.ts';
import { GroupMonitor } from './group-monitor.ts';
import { ignoredSignals } from './ignored-signals.ts';
import type { JobOptions } from './options.ts';
import { Relay } from './relay.ts';
import { SignalForwarder } from './signal-forwarder.ts';
import { raise, wouldDumpCore } from './signals.ts';
import { outputsToCapture, startJob, type Surroundings } from './start-job.ts';
import { Tail } from './tail.ts';
import { startFailure, whyUnrunnable } from './unrunnable.ts';

/** How long the report may still take after a signal to end. A terminal that closes sends more than one. */
const REPORT_GRACE_MS = 1000;

export interface Job extends JobOptions {
  command: string[];
  /** What `ps` shows for this process. */
  title: string;
  /** How many characters of output to keep. */
  maxOutput: number;
}

export interface JobResult {
  /** The exit code as a shell would give it: 127 for a missing command, and 128 plus the number for a signal. */
  code: number;
  signal?: NodeJS.Signals;
  /** How it ended, in words for a title: "exit code 3" or "ended by SIGKILL". */
  ending: string;
  durationMs: number;
  /** The end of standard output and standard error together, as plain text. */
  output: string;
  /** Whether `output` lacks what went to a terminal. */
  usedTerminal: boolean;
}

type Ending = Pick<JobResult, 'code' | 'signal' | 'ending'>;

async function endingOf(child: ChildProcess, program: string): Promise<Ending> {
  const [code, signal] = (await once(child, 'exit')) as [number, NodeJS.Signals | null];
  if (signal) return { code: 128 + constants.signals[signal], signal, ending: `ended by ${signal}` };
  // `env` and shells exit with these when they cannot start a program.
  const failure = code === 126 || code === 127 ? whyUnrunnable(program) : undefined;
  return { code, ending: failure?.ending ?? `exit code ${code}` };
}

async function runToEnd(job: Job, surroundings: Surroundings): Promise<JobResult> {
  const [program = ''] = job.command;
  const tail = new Tail(job.maxOutput, job);
  const monitor = new GroupMonitor(surroundings.extraDescriptors);
  await monitor.catchUp();
  const startedAt = performance.now();
  let relays: Relay[] = [];
  let ended: Ending;
  try {
    const forwarder = new SignalForwarder(monitor);
    const { child, outputs } = startJob(job.command, surroundings);
    if (child.pid) {
      monitor.watch(child.pid);
      forwarder.forwardTo(child);
      relays = outputs.map(({ source, fd }) => new Relay(source, fd, tail));
    }
    ended = await endingOf(child, program);
  } catch (error) {
    ended = startFailure(program, error as NodeJS.ErrnoException);
    console.error(`error: ${oneLine(ended.ending)}`);
  }
  monitor.stop();
  const durationMs = performance.now() - startedAt;
  await Promise.all(relays.map((relay) => relay.finish()));
  // The job would have met this error itself. Success would pass off a dump on a full disk as whole.
  const writeError = relays.find((relay) => relay.writeError)?.writeError;
  if (writeError) {
    const ending = `its output could not be written (${writeError})`;
    console.error(`error: ${oneLine(program)} failed: ${ending}`);
    ended = { code: ended.signal ? 1 : ended.code || 1, ending };
  }
  return {
    ...ended,
    // A whole command line in quotes is taken for a program's name, and may hold a password.
    ending: job.redact ? redact(ended.ending) : ended.ending,
    durationMs,
    output: tail.text(),
    usedTerminal: job.output && surroundings.captured.length < 2,
  };
}

/** Rejects shortly after someone asks this process to end. */
function interruption(ignored: NodeJS.Signals[]): Promise<never> {
  return new Promise((_, reject) => {
    for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const) {
      const giveUp = (): void => reject(new Error(`The report was interrupted by ${signal}.`));
      if (!ignored.includes(signal)) process.once(signal, () => setTimeout(giveUp, REPORT_GRACE_MS));
    }
  });
}

/** A shell ends a loop on Ctrl-C only if the command died by the signal, and systemd tells the two apart too. */
function endAs({ code, signal }: Ending): never {
  if (signal && process.platform !== 'win32' && !wouldDumpCore(signal)) {
    process.removeAllListeners(signal);
    raise(signal);
  }
  process.exit(code);
}

/**
 * Runs a job in this process's place, calls `report`, and ends the process in the way that the job ended. If the
 * report fails, it prints a warning that begins with `notReported`.
 */
export async function runJob(
  job: Job,
  report: (result: JobResult) => Promise<unknown>,
  notReported: string,
): Promise<never> {
  useBlockingOutput();
  const terminals = [0, 1, 2].filter(isatty);
  const surroundings = {
    extraDescriptors: extraDescriptors(),
    ignoredSignals: ignoredSignals(),
    captured: job.output ? outputsToCapture(job.capture ?? false) : [],
  };
  for (const signal of surroundings.ignoredSignals) process.on(signal, () => undefined);
  // Otherwise `pgrep -f` and `pkill -f` would take this process for a second copy of the job.
  if (process.platform === 'linux') process.title = job.title;

  const result = await runToEnd(job, surroundings);
  try {
    await Promise.race([report(result), interruption(surroundings.ignoredSignals)]);
  } catch (error) {
    warn(`${notReported} ${(error as Error).message}`);
  }
  // As it exits, Node puts a terminal's modes back as it found them, which would undo a job such as `stty`.
  terminals.forEach(release);
  endAs(result);
}
