import { type ChildProcess, spawn, spawnSync, type StdioOptions } from 'node:child_process';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { isatty } from 'node:tty';
import { areSameFile, extraStdio, releasePipes } from './descriptors.ts';
import { realPipe } from './fifo.ts';

export interface Surroundings {
  extraDescriptors: number[];
  ignoredSignals: NodeJS.Signals[];
  /** Those of standard output and standard error that go through this process. The job gets any other itself. */
  captured: number[];
}

export interface StartedJob {
  child: ChildProcess;
  /** Each stream of captured output, with the descriptor that it is meant for. */
  outputs: { source: Readable; fd: number }[];
}

const throughShell = (script: string, command: string[]): string[] => [
  '/bin/sh',
  '-c',
  script,
  'sh',
  ...command,
];

/** Node starts a child with no signal ignored, so a program in between ignores them and then becomes the job. */
function ignoring(signals: NodeJS.Signals[], command: string[]): string[] {
  if (signals.length === 0) return command;
  const numbers = signals.map((signal) => constants.signals[signal]);
  // GNU's `env` is preferred, because some shells drop variables with names such as "log.level".
  const flag = `--ignore-signal=${numbers.join()}`;
  if (!command[0]?.includes('=') && spawnSync('/usr/bin/env', [flag], { env: {} }).status === 0)
    return ['/usr/bin/env', flag, '--', ...command];
  return throughShell(`trap '' ${numbers.join(' ')}; exec "$@"`, command);
}

function spawnCommand([program = '', ...args]: string[], stdio: StdioOptions): ChildProcess {
  try {
    return spawn(program, args, { stdio });
  } catch (error) {
    // A shell runs a script that has no `#!` line by itself. glibc does too, but other C libraries do not.
    if ((error as NodeJS.ErrnoException).errno !== -constants.errno.ENOEXEC) throw error;
    return spawn('/bin/sh', ['-c', 'exec "$@"', 'sh', program, ...args], { stdio });
  }
}

/** Which of its outputs a job does not get directly. A terminal cannot be captured and remain a terminal. */
export const outputsToCapture = (evenTerminals: boolean): number[] =>
  [1, 2].filter((fd) => evenTerminals || !isatty(fd));

export function startJob(command: string[], surroundings: Surroundings): StartedJob {
  const { extraDescriptors, ignoredSignals, captured } = surroundings;
  // Only one pipe for both keeps the order of what goes to one place.
  const isShared = captured.length === 2 && process.platform !== 'win32' && areSameFile(1, 2);
  const pipes = new Map((isShared ? [1] : captured).map((fd) => [fd, realPipe()]));
  const writerFor = (fd: number): number | 'pipe' => (pipes.has(fd) ? (pipes.get(fd)?.writer ?? 'pipe') : fd);
  // Node cannot give one of its own pipes to two descriptors.
  const needsRedirect = isShared && writerFor(1) === 'pipe';
  try {
    const child = spawnCommand(
      ignoring(ignoredSignals, needsRedirect ? throughShell('exec "$@" 2>&1', command) : command),
      [
        0,
        writerFor(1),
        writerFor(isShared && !needsRedirect ? 1 : 2),
        ...extraStdio(extraDescriptors, (fd) => fd),
      ],
    );
    releasePipes([0, ...extraDescriptors, ...(pipes.has(1) ? [] : [1])]);
    const outputs = [...pipes].map(([fd, pipe]) => ({
      source: pipe?.reader ?? (child.stdio[fd] as Readable),
      fd,
    }));
    return { child, outputs };
  } finally {
    for (const pipe of pipes.values()) if (pipe) closeSync(pipe.writer);
  }
}
