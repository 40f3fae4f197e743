import { HARNESS_IDS } from '@agent-center/contracts/clients';
import { Argument, Command } from 'commander';
import { duration } from '../common/arguments.ts';
import { withTargetOptions } from '../profiles/index.ts';
import type { HookOptions } from './hook/hook.ts';
import type { InstallOptions } from './install/install.ts';

function setupCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .addArgument(new Argument('<harness>', HARNESS_IDS.join(', ')))
    .option('--project', "in this folder's files, which may be committed, in place of your own")
    .option('--dry-run', 'say what would change, and change nothing');
}

function installCommand(): Command {
  const command = setupCommand('install', 'Give a coding agent the MCP server, the skill and the hooks')
    .option('--channels <channels>', "tell it each turn what is new on these, such as 'prod.*,ci'")
    .option('--no-channels', 'stop that')
    .option('--your-turn', 'raise an ask when a long turn ends')
    .option('--your-turn-after <duration>', 'the same, and say how long is long (default: 1m)', duration)
    .option('--no-your-turn', 'stop that')
    .option('--task-words', "name each run after its task's first words (default)")
    .option('--no-task-words', 'send no words of any prompt');
  // It cannot take an optional value, which would swallow the harness's name in `install --your-turn codex`.
  command.on('option:your-turn', () =>
    command.showHelpAfterError('To say how long a turn must be, give --your-turn-after, such as with 5m.'),
  );
  return withTargetOptions(command).action(async (harness: string, options: InstallOptions) => {
    await (await import('./install/install.ts')).install(harness, options);
  });
}

function uninstallCommand(): Command {
  return setupCommand('uninstall', 'Take out what install added').action(
    async (harness: string, options: InstallOptions) => {
      (await import('./install/uninstall.ts')).uninstall(harness, options);
    },
  );
}

function hookCommand(): Command {
  const deliver = new Command('deliver').action(async () => {
    await (await import('./hook/background-sender.ts')).deliver();
  });
  const listen = new Command('listen').action(async () => (await import('./hook/surface.ts')).listen());
  return (
    new Command('hook')
      .description("What a harness runs at each event, with the event's JSON on standard input")
      .argument('[harness]', HARNESS_IDS.join(', '))
      .option('--profile <name>', 'take the address and the token from this profile')
      .option('--home <folder>', 'in place of AGENT_CENTER_HOME')
      .option('--channels <channels>', 'those whose news it adds, unless AGENT_CENTER_CHANNELS is set')
      .option('--your-turn-after <seconds>', 'raise an ask when a turn of this length ends')
      .option('--no-task-words', 'send no words of any prompt')
      .addCommand(deliver, { hidden: true })
      .addCommand(listen, { hidden: true })
      // A harness shows any other exit code as an error, and some block the turn on it.
      .allowUnknownOption()
      .allowExcessArguments()
      .exitOverride(() => process.exit(0))
      .action(async (harness: string | undefined, options: HookOptions) => {
        await (await import('./hook/hook.ts')).runHook(harness, options);
      })
  );
}

export const harnessCommands: (() => Command)[] = [installCommand, uninstallCommand, hookCommand];
