import type { Card, Client } from '@agent-center/client';
import type { CardPeriod } from '@agent-center/contracts';
import { Command, Option } from 'commander';
import { wholeNumber } from '../common/arguments.ts';
import { printJson, printList } from '../common/output.ts';
import { cardPeriodOf, withCardPeriodOptions } from '../common/period.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';
import { CARD_COLUMNS, ID_COLUMN } from './columns.ts';
import { type Filter, filterOf, withFilterOptions } from './filter.ts';

interface NewOptions extends TargetOptions, Filter, CardPeriod {
  limit: number;
  ids?: boolean;
  keep?: boolean;
  clear?: boolean;
  json?: boolean;
}

async function list(client: Client, options: NewOptions): Promise<void> {
  const fetched: Card[] = [];
  async function* cards(limit: number): AsyncGenerator<Card> {
    for await (const card of client.newCards({ ...filterOf(options), ...cardPeriodOf(options), limit })) {
      fetched.push(card);
      yield card;
    }
  }
  const columns = options.ids ? { ...ID_COLUMN, ...CARD_COLUMNS } : CARD_COLUMNS;
  await printList(cards, options, columns, 'Nothing is new since you last looked.');
  // One more card is fetched than is printed, and it must stay new.
  if (!options.keep) await client.markSeen(fetched.slice(0, options.limit));
}

async function clear(client: Client, { json }: NewOptions): Promise<void> {
  await client.markSeen('all');
  if (json) printJson({ seen: 'all' });
  else console.log('Marked every card as seen.');
}

export function newCommand(): Command {
  const command = withCardPeriodOptions(
    withFilterOptions(
      new Command('new').description(
        'List the cards that are new since you last looked, and mark them as seen',
      ),
    ),
  )
    .option('--limit <count>', 'how many at most', wholeNumber, 30)
    .option('--ids', "show each card's id")
    .option('--keep', 'leave them new');
  const listOptions = command.options.map((option) => option.attributeName());
  command
    .addOption(new Option('--clear', 'list nothing, and mark every card as seen').conflicts(listOptions))
    .option('--json', 'print the cards as a JSON array');
  return withTargetOptions(command).action((options: NewOptions) =>
    actAs(chooseTarget(options), 'viewer', (client) => (options.clear ? clear : list)(client, options), {
      retryForMs: 0,
    }),
  );
}
