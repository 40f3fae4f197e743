import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { NewPost } from '@agent-center/client';
import type { HarnessId } from '@agent-center/contracts/clients';
import { ENTRY } from '../entry.ts';
import { stateFolder } from './session.ts';

export interface Work {
  post?: NewPost;
  /** The ask that the post raises. */
  ask?: string;
  /** Asks to resolve. */
  answered: string[];
}

export interface Errand extends Work {
  harness: HarnessId;
  session: string;
  profile?: string;
}

/** In the environment, since other users can read a command line. */
export const ERRAND_VARIABLE = 'AGENT_CENTER_ERRAND';

/** Says why the last errand failed, until one succeeds. A hook has nobody to tell, so `doctor` reads it. */
export const troubleFile = (): string => join(stateFolder(), 'trouble.txt');

export async function noteTrouble(errand: () => Promise<void>): Promise<void> {
  try {
    await errand();
    rmSync(troubleFile(), { force: true });
  } catch (error) {
    mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(troubleFile(), (error as Error).message);
  }
}

/** Starts a courier, a process that outlives the hook. Resolves when that is done. */
export function dispatch(errand: Errand): Promise<unknown> {
  const courier = spawn(process.execPath, [ENTRY, 'hook', 'deliver'], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
    env: { ...process.env, [ERRAND_VARIABLE]: JSON.stringify(errand) },
  });
  return new Promise((resolve) => courier.once('exit', resolve).once('error', resolve));
}
