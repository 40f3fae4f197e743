import { chmodSync, constants, copyFileSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@agent-center/runtime/user-error';

/** Beside the file, these hold its latest commits, or what undoes half a commit. */
const PARTS = ['', '-wal', '-journal'];
const ATTEMPTS = 5;

function stampOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && `${stats.size} ${stats.mtimeNs}`;
}

/** False if the old server wrote meanwhile, which could leave the copy torn. */
function copyParts(source: string, copy: string): boolean {
  const before = PARTS.map((part) => stampOf(source + part));
  for (const [index, part] of PARTS.entries()) {
    rmSync(copy + part, { force: true });
    if (!before[index]) continue;
    try {
      copyFileSync(source + part, copy + part, constants.COPYFILE_FICLONE);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return false;
      throw error;
    }
    chmodSync(copy + part, 0o600);
  }
  return PARTS.every((part, index) => stampOf(source + part) === before[index]);
}

/** It holds the feed and the token hashes, so only this user may enter, and it goes when the process does. */
function privateFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'agent-center-import-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      console.error('\nInterrupted. Run the same command to go on.');
      process.exit(130);
    });
  }
  return folder;
}

/** The path of a copy to work on. Merely opening a SQLite file can change it, and leaves files beside it. */
export function snapshotOf(file: string): string {
  if (!statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UserError(
      `There is no file at ${file}. The old server keeps ~/.agent-center/notifications.db.`,
    );
  try {
    const copy = join(privateFolder(), 'old.db');
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      if (copyParts(realpathSync(file), copy)) return copy;
    }
  } catch (error) {
    throw new UserError(
      `${file} cannot be copied to ${tmpdir()} (${(error as NodeJS.ErrnoException).code}). Check that you may read it, or set TMPDIR to a folder with room.`,
    );
  }
  throw new UserError(`${file} keeps changing. Stop the old server, and run this again.`);
}
