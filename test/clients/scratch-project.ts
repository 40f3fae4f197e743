import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';
import { removeFolder, scratchFolder } from '../support/scratch.ts';

const INSTALL_LIMIT_MS = 600_000;

/** With the developer's own npm settings, which may name a registry. */
export const npm = (args: string[], cwd: string) => promisify(execFile)('npm', args, { cwd });

/** A folder outside the checkout with these packages in it, for the enclosing file. */
export function scratchProject(packagesIn: (folder: string) => string[] | Promise<string[]>): string {
  const folder = scratchFolder();
  beforeAll(async () => {
    writeFileSync(`${folder}/package.json`, '{ "private": true, "type": "module" }');
    await npm(
      ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...(await packagesIn(folder))],
      folder,
    );
  }, INSTALL_LIMIT_MS);
  afterAll(() => removeFolder(folder));
  return folder;
}
