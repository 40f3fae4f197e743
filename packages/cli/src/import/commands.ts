import type { Command } from 'commander';
import { manageCommand } from '../manage/connect.ts';
import type { ImportOptions } from './import.ts';

function importCommand(): Command {
  return manageCommand('import', 'Load the SQLite file of a Python Agent Center 0.2 into the running server')
    .argument('<file>', 'usually ~/.agent-center/notifications.db; it is only read')
    .option('--fleet <fleet>', 'the fleet that its agents join', 'default')
    .action(async (file: string, options: ImportOptions) => {
      const { importFile } = await import('./import.ts');
      await importFile(file, options);
    });
}

export const importCommands: (() => Command)[] = [importCommand];
