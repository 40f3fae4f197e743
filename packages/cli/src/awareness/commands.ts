import { Command, Option } from 'commander';
import { duration, repeated } from '../common/arguments.ts';
import { redactOption, withSendOptions } from '../posting/options.ts';
import { withTargetOptions } from '../profiles/index.ts';
import { requireDashes } from '../wrap/command.ts';
import { withJobOptions } from '../wrap/options.ts';
import { channelCommand } from './channels.ts';
import { emitCommand, kindOption, severityOption } from './emit.ts';
import type { PipeOptions } from './pipe.ts';
import { inspectCommand, listenCommand, rewindCommand } from './reading.ts';
import type { ReceiveOptions } from './receive.ts';
import type { RunOptions } from './run.ts';
import { instructionCommand, learningCommand, stateCommand } from './long-lived.ts';
import { taskCommand } from './tasks.ts';

function helloCommand(): Command {
  return new Command('hello')
    .description('Print a sample of what an agent is told; it needs no server')
    .action(async () => (await import('./hello.ts')).hello());
}

function pipeCommand(): Command {
  return withTargetOptions(
    new Command('pipe').description('Emit each line of standard input, and pass the bytes on'),
  )
    .argument('<channel>')
    .addOption(kindOption().default('log'))
    .addOption(severityOption('of every line').default('low'))
    .option('--source <name>', 'what produces the lines')
    .addOption(redactOption())
    .action(async (name: string, options: PipeOptions) => (await import('./pipe.ts')).pipe(name, options));
}

function runCommand(): Command {
  const command = new Command('run')
    .description('Run a command, and emit its failure or its slow success')
    .usage('[options] <channel> -- <command...>')
    .argument('<channel>')
    .argument('<command...>', 'run with no shell; its output and exit code pass through')
    .addOption(kindOption())
    .addOption(
      new Option('--slow <time>', 'a success that takes this long is emitted')
        .argParser(duration)
        .default(30_000, '30s'),
    );
  return withSendOptions(withJobOptions(command)).action(
    async (name: string, words: string[], options: RunOptions) => {
      requireDashes(words, 'run CHANNEL');
      await (await import('./run.ts')).run(name, words, options);
    },
  );
}

function receiveCommand(): Command {
  const command = new Command('receive')
    .description('Run a command for each event with a trigger key, until stopped')
    .usage('[options] <key> -- <command...>')
    .argument('<key>')
    .argument(
      '<command...>',
      'it gets the event as JSON on standard input; unless it exits 0, the event comes again',
    )
    .option('--channel <channel>', 'only from this name or pattern; repeat it for more', repeated)
    .addOption(
      new Option('--lease <time>', 'how soon an event comes again if this process dies')
        .argParser(duration)
        .default(30_000, '30s'),
    )
    .option('--once', 'stop after one event is handled');
  return withTargetOptions(command).action(async (key: string, words: string[], options: ReceiveOptions) => {
    requireDashes(words, 'receive KEY');
    await (await import('./receive.ts')).receive(key, words, options);
  });
}

export const awarenessCommands: (() => Command)[] = [
  helloCommand,
  emitCommand,
  pipeCommand,
  runCommand,
  listenCommand,
  inspectCommand,
  rewindCommand,
  receiveCommand,
  stateCommand,
  taskCommand,
  instructionCommand,
  learningCommand,
  channelCommand,
];
