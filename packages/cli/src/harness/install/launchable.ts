import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Launch } from '@agent-center/contracts/clients';

/** Why a harness could not start this program, as far as the files show. */
export function whyUnlaunchable({ command, args }: Launch): string | undefined {
  if (command !== 'agent-center') {
    const missing = [command, args[0] ?? ''].find((path) => isAbsolute(path) && !existsSync(path));
    return missing && `${missing} is gone`;
  }
  const found = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find((path) => existsSync(path));
  if (!found) return 'agent-center is not on PATH';
  const isPython = existsSync(join(realpathSync(found), '../../pyvenv.cfg'));
  return isPython ? `${found}, which is first on PATH, is the Python Agent Center` : undefined;
}
