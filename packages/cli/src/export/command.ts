import { Command, Option } from 'commander';
import { choiceOption } from '../common/arguments.ts';
import { withCardPeriodOptions } from '../common/period.ts';
import { withTargetOptions } from '../profiles/index.ts';
import { stateOption, withFilterOptions } from '../reading/filter.ts';
import type { ExportOptions } from './export.ts';

/** The options that only cards have. The rest also apply to the audit log. */
const FOR_CARDS = [
  ...['asks', 'category', 'unread', 'priority', 'agent', 'type', 'tag', 'owner', 'app', 'search'],
  ...['open', 'snoozed', 'archived', 'state', 'time', 'history'],
];

const EXAMPLES = `
Examples:
  agent-center export may.csv --since 2031-05 --until 2031-05
  agent-center export --since 30d --fleet payments --asks | gzip > asks.jsonl.gz
  agent-center export audit.csv --audit`;

export function exportCommand(): Command {
  const command = new Command('export')
    .description('Write cards with their history, or the audit log, as JSON Lines or CSV')
    .argument('[file]', 'where to write it, in place of standard output')
    .addOption(
      choiceOption('--format <format>', 'csv for a file named .csv, and otherwise jsonl', ['jsonl', 'csv']),
    )
    .addOption(
      choiceOption('--separator <separator>', 'for CSV; Excel wants semicolons in some regions', [
        'comma',
        'semicolon',
      ]),
    )
    .option('--no-history', 'only the cards, without their occurrences and timelines');
  return withTargetOptions(
    withFilterOptions(withCardPeriodOptions(command))
      .option('--app <name>', 'only those from this tool')
      .option('--search <text>', 'only those with this in the title, body or group key')
      .addOption(new Option('--open', 'only open cards').conflicts(['snoozed', 'archived']))
      .addOption(new Option('--snoozed', 'only snoozed cards').conflicts('archived'))
      .option('--archived', 'only archived cards')
      .addOption(stateOption())
      .addOption(new Option('--audit', 'the audit log in place of cards').conflicts(FOR_CARDS))
      .option(
        '--action <action>',
        'with --audit: only this action, such as agent.rotate, or agent for all of those',
      )
      .option('--by <person>', 'with --audit: only what this person did'),
  )
    .addHelpText('after', EXAMPLES)
    .action(async (file: string | undefined, options: ExportOptions) => {
      // The CSV library is imported only when it is needed, so that the other commands start quickly.
      await (await import('./export.ts')).runExport(file === '-' ? undefined : file, options);
    });
}
