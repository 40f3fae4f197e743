import { createReadStream, existsSync, statSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { UserError } from '@agent-center/runtime/user-error';
import type { BackupInput, Report, Summary } from '@agent-center/server/backup';
import { Command, Option } from 'commander';
import { wholeNumber } from '../common/arguments.ts';
import { oneLine, printJson, warn } from '../common/output.ts';
import { showProgress } from '../common/progress.ts';
import { counted } from '../import/report.ts';
import {
  datedBackupsIn,
  datedFileIn,
  deleteOlderBackups,
  isFolder,
  type Write,
  writerOfStandardOutput,
  writingFile,
} from './backup-output.ts';

interface BackupOptions {
  force?: boolean;
  keep?: number;
  json?: boolean;
}

interface RestoreOptions {
  replace?: boolean;
  check?: boolean;
  json?: boolean;
}

const LISTED_BACKUPS = 14;

const SETTINGS_HELP = `
It goes straight to the database, so run it with the server's settings: AGENT_CENTER_HOME, or else
DATABASE_URL and REDIS_URL.`;

/** A signal ends `run` in good order, so that it can stop a Postgres that it started and delete what it began. */
async function withProgress(
  run: (report: Report, signal: AbortSignal) => Promise<Summary>,
): Promise<Summary> {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  const { show, end } = showProgress();
  const report: Report = {
    progress: (noun, done, total) =>
      show(done / total, `${done.toLocaleString('en')} of ${total.toLocaleString('en')} ${noun}`, noun),
    warn(message) {
      end();
      warn(message);
    },
  };
  try {
    return await run(report, controller.signal);
  } catch (error) {
    throw controller.signal.aborted
      ? new UserError('Interrupted. Run the same command to start again.')
      : error;
  } finally {
    end();
  }
}

function describe({ rows, queued }: Summary): string {
  const counts = Object.entries({
    card: rows.cards,
    occurrence: rows.occurrences,
    run: rows.runs || undefined,
    agent: rows.agents,
    'queued message': queued.posts + queued.signals || undefined,
  });
  return new Intl.ListFormat('en').format(
    counts.flatMap(([noun, count]) => (count === undefined ? [] : counted(count, noun))),
  );
}

function sizeInWords(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

async function backUpTo(target: string, { force = false, keep, json }: BackupOptions): Promise<void> {
  const folder = target !== '-' && isFolder(target) ? target : undefined;
  if (keep && !folder) throw new UserError(`--keep needs a folder that exists, and ${target} is not one.`);
  if (json && target === '-') throw new UserError('The backup takes standard output, so leave out --json.');
  const file = folder ? datedFileIn(folder) : target;

  const { backUp } = await import('@agent-center/server/backup');
  const summary = await withProgress((report, signal) => {
    const produce = (write: Write): Promise<Summary> => backUp({ write, report, signal });
    return file === '-' ? produce(writerOfStandardOutput(signal)) : writingFile(file, force, produce);
  });
  if (file === '-') return console.error(`Backed up ${describe(summary)}.`);

  if (keep) await deleteOlderBackups(file, keep);
  const { size: bytes } = statSync(file);
  if (json) printJson({ file, bytes, ...summary });
  else console.log(`Backed up ${describe(summary)} to ${file} (${sizeInWords(bytes)}).`);
}

/** The newest backup may be of a feed that was already lost, so none is chosen. A pod's folder is hard to list. */
function refuseFolder(folder: string): never {
  const names = datedBackupsIn(folder).slice(-LISTED_BACKUPS).reverse();
  const list = names.length > 0 ? ` The newest are: ${names.join(', ')}.` : '';
  throw new UserError(`${folder} is a folder. Name one of the backups in it.${list}`);
}

function openInput(file: string, signal: AbortSignal): BackupInput {
  if (file !== '-') {
    if (!existsSync(file)) throw new UserError(`There is no file at ${file}. Check its path.`);
    if (isFolder(file)) refuseFolder(file);
    return { stream: createReadStream(file, { signal }), name: file };
  }
  if (process.stdin.isTTY)
    throw new UserError(
      'Send the backup to standard input with <, and run `kubectl exec` with -i and without -t.',
    );
  return { stream: addAbortSignal(signal, process.stdin), name: 'Standard input' };
}

async function restoreFrom(file: string, { replace = false, check, json }: RestoreOptions): Promise<void> {
  const { checkBackup, restore } = await import('@agent-center/server/backup');
  const summary = await withProgress(async (report, signal) => {
    if (check) return checkBackup(openInput(file, signal), report);
    // A restore also notices a cut file, but only at its end. A pipe cannot be read twice.
    if (file !== '-' && existsSync(file) && statSync(file).isFile())
      await checkBackup(openInput(file, signal), {
        ...report,
        progress: (_noun, done, total) => report.progress('rows checked', done, total),
      });
    return restore(openInput(file, signal), { replaces: replace, report, signal });
  });
  if (json) return printJson(summary);
  const backup = oneLine(`backup that release ${summary.release} took at ${summary.taken_at}`);
  console.log(
    check
      ? `The ${backup} is whole, and holds ${describe(summary)}.`
      : `Restored ${describe(summary)} from the ${backup}.`,
  );
}

export function backupCommand(): Command {
  return new Command('backup')
    .description('Copy the whole feed and its queued posts to a file, while posting goes on')
    .argument('<file>', 'the file to write, a folder to write a dated file in, or - for standard output')
    .option('--force', 'replace the file if it exists')
    .option('--keep <count>', "then delete all but this many of the folder's dated backups", wholeNumber)
    .option('--json', 'print JSON')
    .addHelpText('after', `${SETTINGS_HELP} The file holds secrets, so keep it private.`)
    .action(backUpTo);
}

export function restoreCommand(): Command {
  return new Command('restore')
    .description('Load a backup into an empty home or database, wholly or not at all')
    .argument('<file>', 'a file that `agent-center backup` wrote, or - for standard input')
    .option('--replace', 'delete all that the home or database holds, instead of refusing it')
    .addOption(new Option('--check', 'only read the file, and say whether it is whole').conflicts('replace'))
    .option('--json', 'print JSON')
    .addHelpText('after', SETTINGS_HELP)
    .action(restoreFrom);
}
