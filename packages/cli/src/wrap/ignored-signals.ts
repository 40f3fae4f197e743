// A job inherits the signals that its caller ignores. Node resets them all before any of our code runs, so they
// can only be inferred from what surrounds this process.
import { closeSync, constants as files, openSync } from 'node:fs';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { descriptorsOf, ignoresSignal, isWriteOnly, executableOf } from './process-info.ts';
import { FORWARDED_SIGNALS } from './signals.ts';

const SHELL = /^(?:a|ba|da|m?k|z)?sh$/;

const parentIgnores = (signal: NodeJS.Signals): boolean =>
  ignoresSignal(process.ppid, constants.signals[signal]);

function hasTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', files.O_RDONLY | files.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

function isUnderNohup(): boolean {
  // bash, zsh and ksh put the path of the program that they start in `_`.
  const started = process.env._ ?? '';
  if (basename(started) === 'nohup' || parentIgnores('SIGHUP')) return true;
  // `nohup` leaves no standard descriptor on a terminal, and GNU's replaces such an input with an unreadable one.
  if ([0, 1, 2].some(isatty)) return false;
  if (isWriteOnly(0) && descriptorsOf(process.pid).get(0) === '/dev/null') return true;
  // Other shells leave no trace. If there is a terminal to close, it is safer to keep a job than to lose it.
  return !/^(?:node|agent-center(?:\.js)?)$/.test(basename(started)) && hasTerminal();
}

/** What a script has ignored with `trap ''`. Other programs, and interactive shells, ignore signals only for themselves. */
function ignoredByScript(): NodeJS.Signals[] {
  if (!SHELL.test(basename(executableOf(process.ppid))) || parentIgnores('SIGTTOU')) return [];
  const ignored = [...FORWARDED_SIGNALS, 'SIGPIPE' as const].filter(parentIgnores);
  // bash always ignores SIGQUIT for itself.
  return ignored.filter((signal) => signal !== 'SIGQUIT' || ignored.includes('SIGINT'));
}

/** The signals that the job would have started with ignored. */
export function ignoredSignals(): NodeJS.Signals[] {
  if (process.platform === 'win32') return [];
  return [...new Set([...(isUnderNohup() ? ['SIGHUP' as const] : []), ...ignoredByScript()])];
}
