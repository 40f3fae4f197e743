import { spawnSync } from 'node:child_process';
import { constants } from 'node:os';

const NEVER_FORWARDED = [
  // These cannot be caught.
  ...['SIGKILL', 'SIGSTOP'],
  // These tell of this process's own children, writes and faults.
  ...['SIGCHLD', 'SIGPIPE', 'SIGXFSZ', 'SIGSEGV', 'SIGBUS', 'SIGFPE', 'SIGILL'],
  // These are second names for SIGABRT, SIGIO and SIGSYS.
  ...['SIGIOT', 'SIGPOLL', 'SIGUNUSED'],
];

export const FORWARDED_SIGNALS = Object.keys(constants.signals).filter(
  (name) => !NEVER_FORWARDED.includes(name),
) as NodeJS.Signals[];

export const STOP_SIGNALS: NodeJS.Signals[] = ['SIGTSTP', 'SIGTTIN', 'SIGTTOU'];

const DUMPS_CORE = /^SIG(?:QUIT|ILL|TRAP|ABRT|BUS|FPE|SEGV|XCPU|XFSZ|SYS)$/;

/** Gives this process a signal that has its default effect, even if Node or a listener would handle it. */
export function raise(signal: NodeJS.Signals): void {
  const listeners = process.listeners(signal);
  // Node restores the default when a signal's last listener is removed.
  if (signal !== 'SIGKILL') process.on(signal, () => undefined).removeAllListeners(signal);
  process.kill(process.pid, signal);
  for (const listener of listeners) process.on(signal, listener);
}

/** Whether dying by this signal would write a core file, which could replace the job's own. */
export function wouldDumpCore(signal: NodeJS.Signals): boolean {
  return DUMPS_CORE.test(signal) && spawnSync('/bin/sh', ['-c', '[ "$(ulimit -c)" = 0 ]']).status !== 0;
}
