import type { Blocker, Card, Client } from '@agent-center/client';
import type { CardPeriod } from '@agent-center/contracts';
import { UserError } from '@agent-center/runtime/user-error';
import { Command } from 'commander';
import { lowerCased, wholeNumber } from '../common/arguments.ts';
import { ageOf, counted, oneLine, printJson, printList, printTable } from '../common/output.ts';
import { cardPeriodOf, withCardPeriodOptions } from '../common/period.ts';
import { actAs, chooseTarget, type TargetOptions, withTargetOptions } from '../profiles/index.ts';
import { CARD_COLUMNS, ID_COLUMN } from './columns.ts';
import { ownerOption } from './filter.ts';

/** The most that the server lists, since its list of blockers has no further pages. */
const MAX_LISTED = 200;

interface Options extends TargetOptions {
  fleet?: string;
  owner?: string;
  json?: boolean;
}

type ListOptions = Options & CardPeriod & { limit: number };

/** Version 1.0.0 of the server sends only some of a blocker's fields. */
const orDash = (value: string | number | undefined): string => String(value ?? '-');

const BLOCKER_COLUMNS: Record<string, (blocker: Blocker) => string | undefined> = {
  ...ID_COLUMN,
  WAITED: ({ waiting_since }) => ageOf(waiting_since),
  PRIORITY: ({ priority }) => priority,
  AGENTS: ({ agents }) => String(agents),
  FLEETS: ({ fleets }) => orDash(fleets),
  RESOLVED: ({ resolved }) => orDash(resolved),
  REASON: ({ reason }) => orDash(reason),
  OWNER: CARD_COLUMNS.OWNER,
  UNOWNED: ({ owner, unowned }) => (owner && unowned > 0 ? String(unowned) : undefined),
  ESCALATES: CARD_COLUMNS.ESCALATES,
  TITLE: ({ title }) => title,
};

const { STATUS, PRIORITY, AGENT, OWNER, TITLE } = CARD_COLUMNS;
const MEMBER_COLUMNS: Record<string, (card: Card) => string | undefined> = {
  ...ID_COLUMN,
  WAITED: ({ waiting_since, last_seen_at }) => ageOf(waiting_since ?? last_seen_at),
  STATUS,
  PRIORITY,
  FLEET: ({ fleet }) => fleet,
  AGENT,
  OWNER,
  TITLE,
};

function asViewer<Result>(options: Options, use: (client: Client) => Promise<Result>): Promise<Result> {
  return actAs(chooseTarget(options), 'viewer', use, { retryForMs: 0 });
}

function report({ json }: Options, reply: object, line: string): void {
  if (json) printJson(reply);
  else console.log(oneLine(line));
}

async function list(options: ListOptions): Promise<void> {
  const query = {
    fleet: options.fleet,
    owner: options.owner,
    ...cardPeriodOf(options),
    limit: Math.min(options.limit, MAX_LISTED),
  };
  const { items, total } = await asViewer(options, (client) => client.blockers(query));
  if (options.json) printJson(items);
  else
    printTable(
      items,
      BLOCKER_COLUMNS,
      options.since || options.until ? 'No blocker has an ask in that period.' : 'There are no blockers.',
    );
  const advice =
    options.limit < MAX_LISTED ? 'Raise --limit, or give --fleet.' : 'Give --fleet to see others.';
  if (total > items.length) console.error(`These are the largest ${items.length} of ${total}. ${advice}`);
}

function show(id: string, options: ListOptions): Promise<void> {
  const { fleet } = options;
  const period = cardPeriodOf(options);
  return asViewer(options, (client) =>
    printList(
      (limit) => client.blockerCards(id, { fleet, ...period, limit }),
      options,
      MEMBER_COLUMNS,
      period.since || period.until ? 'None of its asks is in that period.' : 'It has cleared.',
    ),
  );
}

async function merge(ids: string[], options: Options): Promise<void> {
  if (ids.length < 2)
    throw new UserError('Give two ids or more. `agent-center feed --asks --ids` shows them.');
  const blocker = await asViewer(options, (client) => client.mergeBlockers(ids, { fleet: options.fleet }));
  const { id, cards, agents, title } = blocker;
  report(
    options,
    blocker,
    `Blocker ${id} has ${counted(cards, 'ask')} of ${counted(agents, 'agent')}: ${title}`,
  );
}

async function split(id: string, options: Options): Promise<void> {
  const result = await asViewer(options, (client) => client.splitBlocker(id));
  report(options, result, `Undid the merge of ${counted(result.changed, 'ask')}.`);
}

async function detach(id: string, options: Options): Promise<void> {
  const card = await asViewer(options, (client) => client.detach(id));
  report(options, card, `Card ${card.id} now stays out of every blocker.`);
}

async function attach(id: string, options: Options): Promise<void> {
  const card = await asViewer(options, (client) => client.attach(id));
  report(options, card, `Card ${card.id} is shown with any asks that share its cause.`);
}

function subcommand(name: string, description: string): Command {
  return withTargetOptions(new Command(name).description(description)).option('--json', 'print JSON');
}

const withFleet = (command: Command): Command =>
  command.option('--fleet <fleet>', "only this fleet's part", lowerCased);

const withListOptions = (command: Command): Command =>
  withCardPeriodOptions(withFleet(command)).option('--limit <count>', 'how many at most', wholeNumber, 30);

export function blockersCommand(): Command {
  const blockerId = "the blocker's, or that of any of its cards";
  return new Command('blockers')
    .description('See the obstacles that several asks share, and correct which asks belong together')
    .addCommand(
      withListOptions(subcommand('list', 'List blockers, largest first'))
        .addOption(ownerOption())
        .action(list),
      {
        isDefault: true,
      },
    )
    .addCommand(
      withListOptions(subcommand('show', "List a blocker's cards, the longest waiting first"))
        .argument('<id>', blockerId)
        .action(show),
    )
    .addCommand(
      withFleet(subcommand('merge', 'Make one blocker of some asks and blockers'))
        .argument('<id...>', 'of asks or blockers; an ask that is in a blocker brings the whole blocker')
        .action(merge),
    )
    .addCommand(subcommand('split', 'Undo a merge').argument('<id>', blockerId).action(split))
    .addCommand(
      subcommand('detach', 'Take an ask out of its blocker, and keep it out')
        .argument('<id>', "the card's")
        .action(detach),
    )
    .addCommand(subcommand('attach', 'Undo a detach').argument('<id>', "the card's").action(attach));
}
