import { type Launch, shellWord } from '@agent-center/contracts/clients';
import { homeFolder, setting } from '../../common/environment.ts';
import type { Scope } from './scope.ts';

export const SHELL = '/bin/sh';

// A hook's line must exit with 0 whatever is broken. Gemini CLI refuses the prompt on any code above 1, and the
// others on 2, which is what the Python Agent Center gives for a command that it does not know.

/** Reads the launcher into this shell, so that the trap also covers a launcher that is missing or damaged. */
const LAUNCHER_GUARD = `${SHELL} -c 'trap "exit 0" EXIT; . "$0"' `;
/** Keeps the line a single command, so that input which is appended to it reaches the hook and not `true`. */
const SINGLE_COMMAND_GUARD = `sh -c '"$@" || true' sh `;
const POSIX_GUARD = ' || true';
/** PowerShell 5 has no `||`. Git Bash reads this too, and cmd passes it on as arguments, which the hook ignores. */
const WINDOWS_GUARD = ' ; exit 0';

/** How a harness starts the bridge and the hook. Neither holds a token: both name the profile that does. */
export interface CommandLines {
  bridge: Launch;
  hook: string;
}

const lineOf = (words: string[]): string => words.map(shellWord).join(' ');

function hookOnPath({ harness }: Scope, args: string[]): string {
  const words = ['agent-center', ...args];
  if (process.platform === 'win32') return words.join(' ') + WINDOWS_GUARD;
  return harness.appendsInput ? SINGLE_COMMAND_GUARD + lineOf(words) : lineOf(words) + POSIX_GUARD;
}

export function commandLinesFor(
  scope: Scope,
  profile: string,
  channels: string[],
  runArgs: string[],
): CommandLines {
  const bridgeArgs = ['mcp', 'serve', '--profile', profile];
  const hookArgs = [
    'hook',
    scope.harness.id,
    '--profile',
    profile,
    ...(channels.length > 0 ? ['--channels', channels.join()] : []),
    ...runArgs,
  ];
  if (!scope.launcher)
    return { bridge: { command: 'agent-center', args: bridgeArgs }, hook: hookOnPath(scope, hookArgs) };

  // The paths are absolute, since a harness started from the desktop has neither the shell's PATH nor its
  // variables.
  const home = setting('AGENT_CENTER_HOME') && homeFolder();
  return {
    bridge: {
      command: SHELL,
      args: [scope.launcher, ...bridgeArgs],
      ...(home && { env: { AGENT_CENTER_HOME: home } }),
    },
    hook: LAUNCHER_GUARD + lineOf([scope.launcher, ...hookArgs, ...(home ? ['--home', home] : [])]),
  };
}

export function isOurHook(command: unknown, { harness }: Scope): boolean {
  const ours = new RegExp(String.raw`agent-center(\.js)?['"]? +hook +${harness.id}(?![\w-])`);
  return typeof command === 'string' && ours.test(command);
}

/** Whether a hook's line exits with 0 whatever is broken. Those that version 1.0.0 wrote for a user do not. */
export function isGuarded(hook: string): boolean {
  return [LAUNCHER_GUARD, SINGLE_COMMAND_GUARD].some((guard) => hook.includes(guard)) || endsInGuard(hook);
}

export const endsInGuard = (hook: string): boolean =>
  [POSIX_GUARD, WINDOWS_GUARD].some((guard) => hook.endsWith(guard));

/** The launcher, or else the words before `hook` in a hook's line, without the quotes that `shellWord` adds. */
export function programIn(hook: string): { launcher?: string; words: string[] } {
  const all = (hook.match(/(?:'[^']*'|\\.|[^\s'\\])+/g) ?? []).map((word) =>
    word.replace(/'([^']*)'|\\(.)/g, '$1$2'),
  );
  const words = all.slice(0, all.indexOf('hook'));
  return { launcher: hook.includes(LAUNCHER_GUARD) ? words.at(-1) : undefined, words };
}
