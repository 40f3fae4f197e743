import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { categoryOption } from '../common/arguments.ts';
import { withCardOptions, withSendOptions } from '../posting/options.ts';
import { withJobOptions } from './options.ts';
import type { WrapOptions } from './wrap.ts';

/** Requires `--` before the wrapped command, or one of its options could be taken for one of ours. */
export function requireDashes(command: string[], usage: string): void {
  if (process.argv.at(-command.length - 1) !== '--')
    throw new UserError(`Put the name, then --, then the command: agent-center ${usage} -- COMMAND`);
}

export function wrapCommand(): Command {
  const command = new Command('wrap')
    .description('Run a job and show it under Now: a failure raises a card, and the next success resolves it')
    .usage('[options] <name> -- <command...>')
    .argument('<name>', "the job's name, and its card's group key")
    .argument('<command...>', 'run with no shell; its output and exit code pass through')
    .addOption(categoryOption('which list a failure goes in').default('attention'))
    .option('--run-id <id>', "names the job's run (default: a new one)")
    .showHelpAfterError('Put -- before the command: agent-center wrap NAME -- COMMAND');
  return withSendOptions(withCardOptions(withJobOptions(command))).action(
    async (name: string, words: string[], options: WrapOptions) => {
      requireDashes(words, 'wrap NAME');
      await (await import('./wrap.ts')).wrap(name.trim(), words, options);
    },
  );
}
