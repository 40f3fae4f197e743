import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NewPost, NewReport } from '@agent-center/client';
import type { HarnessId } from '@agent-center/contracts/clients';
import type { SessionOrigin } from '../harnesses/harness.ts';
import type { RunSettings } from '../run/session-run.ts';
import { SCRIPT_PATH } from '../script-path.ts';
import { stateFolder } from './session.ts';

export interface HookPost {
  post: NewPost;
  /** The id of the ask that the post opens, if it opens one. */
  ask?: string;
}

export interface FeedChanges {
  card?: HookPost;
  /** The ids of the asks to resolve. */
  answered: string[];
  report?: NewReport;
  /** The ask that the end of a long turn raises. */
  yourTurn?: HookPost;
  /** A person has just typed in the session's window. */
  isPrompt?: boolean;
  /** When the turn began, if the sender is to stay and watch its transcript. */
  watchesTurn?: number;
}

export interface PendingPost extends FeedChanges {
  harness: HarnessId;
  /** Only what says where the event came from. The rest may be too large for the environment. */
  origin: SessionOrigin;
  settings: RunSettings;
  profile?: string;
}

/** A hook passes input to its child process in the environment, because other users can read a command line. */
export const CHILD_INPUT_VARIABLE = 'AGENT_CENTER_HOOK_INPUT';

/** Holds the error of the last call to the server until a call succeeds. A hook cannot show it, so `doctor` does. */
export const lastErrorFile = (): string => join(stateFolder(), 'trouble.txt');

export async function recordingLastError(callServer: () => Promise<void>): Promise<void> {
  try {
    await callServer();
    rmSync(lastErrorFile(), { force: true });
  } catch (error) {
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(lastErrorFile(), (error as Error).message);
  }
}

/** Starts the background sender, a process that outlives the hook. Resolves when that process exits. */
export function sendInBackground(pending: PendingPost): Promise<unknown> {
  const sender = spawn(process.execPath, [SCRIPT_PATH, 'hook', 'deliver'], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    env: { ...process.env, [CHILD_INPUT_VARIABLE]: JSON.stringify(pending) },
  });
  return new Promise((resolve) => sender.once('exit', resolve).once('error', resolve));
}
