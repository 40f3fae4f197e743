import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { NewReport } from '@agent-center/client';
import { setting } from '../../common/environment.ts';
import type { Harness } from '../harnesses/harness.ts';
import { SCRIPT_PATH } from '../script-path.ts';
import { type Terminal, terminalIn } from './terminal.ts';
import { likeliestPanes, LIST_PANES, panesIn } from './tmux.ts';

/** A machine that is busy with a build can take seconds to start a program. */
const TIMEOUT_MS = 10_000;

/** What a program prints, or nothing if it is missing, fails or hangs. */
async function outputOf(program: string, args: string[]): Promise<string> {
  // Windows looks for a program in the current folder first, and a project may come from anyone.
  const options = { cwd: dirname(SCRIPT_PATH), timeout: TIMEOUT_MS, windowsHide: true };
  return promisify(execFile)(program, args, options).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
}

/** The branch, or the commit if none is checked out. */
async function branchIn(folder: string): Promise<string> {
  const git = (...args: string[]): Promise<string> => outputOf('git', ['-C', folder, ...args]);
  return (await git('branch', '--show-current')) || git('rev-parse', '--short', 'HEAD');
}

async function terminalOf(
  harness: Harness,
  folder: string | undefined,
  isPrompt: boolean,
): Promise<Terminal> {
  if (harness.sharesProcess && !isPrompt) return {};
  const ownId = setting('TMUX') && setting('TMUX_PANE');
  if (!ownId) return terminalIn(process.env, harness, folder);
  const panes = panesIn(await outputOf('tmux', LIST_PANES));
  const likeliest = harness.sharesProcess ? likeliestPanes(panes, harness.id, folder) : [];
  if (likeliest.length > 1) return {};
  const pane = likeliest[0] ?? panes.find(({ id }) => id === ownId);
  // A pane that has been closed keeps the name that it had.
  return pane || isPrompt ? { terminal: `tmux ${pane?.name ?? ownId}` } : {};
}

/** The run's branch and terminal. This starts programs, so the background sender does it and not the hook. */
export async function placeOf(
  harness: Harness,
  folder: string | undefined,
  isPrompt = false,
): Promise<Terminal & Pick<NewReport, 'branch'>> {
  const [branch, terminal] = await Promise.all([
    folder && branchIn(folder),
    terminalOf(harness, folder, isPrompt),
  ]);
  return { branch: branch || undefined, ...terminal };
}
