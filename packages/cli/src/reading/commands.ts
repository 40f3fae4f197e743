import type { Card, Client, FeedQuery } from '@agent-center/client';
import type { CardPeriod } from '@agent-center/contracts';
import { SORTS } from '@agent-center/contracts/feed-query';
import { Command, Option } from 'commander';
import { choiceOption, wholeNumber } from '../common/arguments.ts';
import { oneLine, printJson, printList } from '../common/output.ts';
import { cardPeriodOf, withCardPeriodOptions } from '../common/period.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';
import { changedCards } from './changes.ts';
import { CARD_COLUMNS, ID_COLUMN, listOf, titleOf } from './columns.ts';
import { type Filter, filterOf, stateOption, statusOf, withFilterOptions } from './filter.ts';

interface WatchOptions extends TargetOptions, Filter {
  json?: boolean;
}

interface FeedOptions
  extends WatchOptions, Pick<FeedQuery, 'snoozed' | 'archived' | 'state' | 'order'>, CardPeriod {
  app?: string;
  search?: string;
  limit: number;
  ids?: boolean;
}

function feed(options: FeedOptions): Promise<void> {
  const { snoozed, archived, state, order, app, search } = options;
  const query = {
    ...filterOf(options),
    ...cardPeriodOf(options),
    snoozed,
    archived,
    state,
    order,
    source_app: app,
    q: search,
  };
  const columns = options.ids ? { ...ID_COLUMN, ...CARD_COLUMNS } : CARD_COLUMNS;
  const list = (client: Client): Promise<void> =>
    printList((limit) => client.cards({ ...query, limit }), options, columns, 'No cards match.');
  return actAs(chooseTarget(options), 'viewer', list, { retryForMs: 0 });
}

export function feedCommand(): Command {
  return withTargetOptions(
    withCardPeriodOptions(withFilterOptions(new Command('feed').description('List cards, newest first')))
      .option('--app <name>', 'only those from this tool')
      .option('--search <text>', 'only those with this in the title, body or group key')
      .addOption(new Option('--snoozed', 'snoozed cards in place of open ones').conflicts('archived'))
      .option('--archived', 'archived cards in place of open ones')
      .addOption(stateOption())
      .addOption(
        choiceOption(
          '--order <order>',
          'what comes first; archived needs --archived, and waking needs --snoozed',
          Object.keys(SORTS),
        ),
      )
      .option('--limit <count>', 'how many at most', wholeNumber, 30)
      .option('--ids', "show each card's id, which commands such as `take` need")
      .option('--json', 'print the cards as a JSON array'),
  ).action(feed);
}

function printChange(card: Card): void {
  const time = new Date().toTimeString().slice(0, 8);
  const marks = [listOf(card), statusOf(card), card.priority].map((mark) => mark.padEnd(8));
  console.log(oneLine([time, ...marks, `${card.agent_slug}: ${titleOf(card)}`].join('  ')));
}

function watch(options: WatchOptions): Promise<void> {
  // With `| head -1`, nothing else would end it.
  process.stdout.on('error', () => process.exit(0));
  return actAs(chooseTarget(options), 'viewer', async (client) => {
    for await (const card of changedCards(client, filterOf(options), (line) =>
      console.error(oneLine(line)),
    )) {
      if (options.json) printJson(card, 0);
      else printChange(card);
    }
  });
}

export function watchCommand(): Command {
  const command = new Command('watch').description('Print each card as it changes, until stopped');
  return withTargetOptions(
    withFilterOptions(command).option('--json', 'print each card as one line of JSON'),
  ).action(watch);
}
