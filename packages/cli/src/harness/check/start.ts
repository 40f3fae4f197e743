import { spawnSync } from 'node:child_process';
import type { Launch } from '@agent-center/contracts/clients';
import { type CheckResult, failed, warning } from '../../doctor/result.ts';
import { endsInGuard, isGuarded, programIn, SHELL } from '../install/command-lines.ts';
import { whyUnlaunchable } from '../install/launchable.ts';
import type { Scope } from '../install/scope.ts';

/** About what a harness has when it is started from the desktop. */
const DESKTOP_PATH = '/usr/bin:/bin';
const TIMEOUT_MS = 10_000;

export const reinstall = ({ harness, isProject }: Scope): string =>
  `Run \`agent-center install ${harness.id}${isProject ? ' --project' : ''}\`.`;

/** Runs the hook on an event that it ignores, and without the guard, so that a failure shows. */
function whyHookFails(launcher: string, { harness }: Scope, PATH: string | undefined): string | undefined {
  const { status, stderr, error } = spawnSync(SHELL, [launcher, 'hook', harness.id], {
    input: '{}',
    env: { ...process.env, PATH },
    encoding: 'utf8',
    timeout: TIMEOUT_MS,
  });
  if (status === 0) return undefined;
  const lines = (stderr ?? '').split('\n').filter(Boolean);
  return (
    lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0] ?? error?.message ?? `exit code ${status}`
  );
}

function checkLauncher(launcher: string, scope: Scope): CheckResult | undefined {
  if (!whyHookFails(launcher, scope, DESKTOP_PATH)) return undefined;
  const cause = whyHookFails(launcher, scope, process.env.PATH);
  return cause
    ? failed(`its hooks do not run: ${cause}`, reinstall(scope))
    : warning(
        "Node or the package has moved, so its hooks run only with this shell's PATH.",
        reinstall(scope),
      );
}

export function checkProgram(launch: Launch, scope: Scope): CheckResult | undefined {
  const problem = whyUnlaunchable(launch);
  const onPath = 'Put this agent-center command first on PATH.';
  return problem
    ? failed(`${problem}.`, launch.command === 'agent-center' ? onPath : reinstall(scope))
    : undefined;
}

/** Finds what keeps a hook's line from starting, or would let it block the harness. */
export function checkHookLine(hook: string, scope: Scope): CheckResult | undefined {
  const { launcher, words } = programIn(hook);
  // Version 1.0.0 named Node and the script, which are then the last two words.
  const [command = '', ...args] = words.slice(words.at(-1)?.endsWith('.js') ? -2 : -1);
  const missing = checkProgram({ command, args }, scope);
  if (missing) return missing;

  if (scope.harness.appendsInput && process.platform !== 'win32' && endsInGuard(hook))
    return failed('its hooks are written so that no event reaches them.', reinstall(scope));
  if (!isGuarded(hook))
    return warning(
      'its hooks would fail, and could block it, if Node or the package moved.',
      reinstall(scope),
    );
  // A project's files may come from anyone, so a program that they name is never run.
  return launcher && !scope.isProject ? checkLauncher(launcher, scope) : undefined;
}
