import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { CLIENTS, SERVER_NAME } from '@agent-center/contracts/clients';
import { UserError } from '@agent-center/runtime/user-error';
import { absolutePath, setting } from '../../common/environment.ts';
import type { Files, Harness } from '../harnesses/harness.ts';
import { launcherPath } from './launcher.ts';

/** One harness's files, for the user or for the project in this folder. */
export interface Scope extends Files {
  harness: Harness;
  isProject: boolean;
  root: string;
  skill: string;
  /** Files that others share, and those on Windows, name the command on PATH instead. */
  launcher?: string;
}

function folderIn(variable: string): string | undefined {
  const folder = setting(variable);
  return folder && absolutePath(folder);
}

function isHome(folder: string): boolean {
  try {
    return realpathSync(homedir()) === folder;
  } catch {
    return false;
  }
}

export function findScope(harness: Harness, isProject: boolean): Scope | undefined {
  const root = isProject ? process.cwd() : homedir();
  if (isProject && isHome(root)) return undefined;
  const files = isProject ? harness.projectFiles?.(root) : harness.userFiles(root, folderIn);
  if (!files) return undefined;
  const launcher = isProject || process.platform === 'win32' ? undefined : launcherPath();
  return { ...files, harness, isProject, root, launcher, skill: join(files.skills, SERVER_NAME, 'SKILL.md') };
}

export function scopeOf(harness: Harness, isProject = false): Scope {
  const scope = findScope(harness, isProject);
  if (scope) return scope;
  const cause = harness.projectFiles
    ? 'This is your home folder, not a project'
    : `${CLIENTS[harness.id].name} has no settings for a project`;
  throw new UserError(`${cause}. Leave out --project.`);
}
