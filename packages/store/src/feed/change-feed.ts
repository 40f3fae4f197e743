import { lockClock, setClock } from '../clocks.ts';
import type { Database, Transaction } from '../database.ts';
import { execute, type Rows, select, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { deleteCards, insertCards, stampFleets, updateCards, writeTexts } from './card-writes.ts';
import { Draft } from './draft.ts';
import { moveFacetCounts } from './facet-counts.ts';
import { cardColumns, cardsWithAgents, isCardId, type StoredCard } from './stored-card.ts';

export interface Group {
  agent_id: string;
  group_id: string;
}

const storedCards = sql`SELECT ${cardColumns}, c.group_id, c.fingerprint FROM ${cardsWithAgents}`;

export function cardsWhere(condition: Sql): Rows<StoredCard> {
  return sql`${storedCards} WHERE ${condition}`;
}

export function openCardsIn(groups: readonly Group[]): Rows<StoredCard> {
  // LIMIT keeps this one index probe for each group, whatever the planner believes of the table.
  return sql`
    SELECT card.* FROM ${table(groups, { agent_id: 'uuid', group_id: 'text' })} wanted,
    LATERAL (
      ${cardsWhere(sql`c.agent_id = wanted.agent_id AND c.group_id = wanted.group_id AND c.archived_at IS NULL`)} LIMIT 1
    ) card`;
}

/** One writer's turn at the feed. */
export class FeedChange {
  readonly writes: (Sql | undefined)[] = [];

  constructor(
    readonly tx: Transaction,
    readonly draft: Draft,
  ) {}

  async load(query: Rows<StoredCard>): Promise<StoredCard[]> {
    const [cards] = await select(this.tx, query);
    this.draft.load(cards);
    return cards;
  }

  loadCards(ids: readonly string[]): Promise<StoredCard[]> {
    return this.load(cardsWhere(sql`c.id = ANY(${arrayText(ids.filter(isCardId))}::bigint[])`));
  }

  loadOpenCards(groups: readonly Group[]): Promise<StoredCard[]> {
    return this.load(openCardsIn(groups));
  }
}

async function save({ tx, draft, writes }: FeedChange): Promise<void> {
  const { changes, version } = draft;
  const [update, insert] = [updateCards(changes), insertCards(changes)];
  const rest = [...writes, ...deleteCards(changes), writeTexts(changes), ...moveFacetCounts(changes)];
  if (changes.length > 0) rest.push(stampFleets(changes, version), setClock('feed', version));

  // A group's old card must be archived before the unique index admits its new one.
  const archives = changes.some(({ before, after }) => before && !before.archived_at && after?.archived_at);
  const stages = insert && archives ? [[update], [insert, ...rest]] : [[update, insert, ...rest]];
  for (const stage of stages) await execute(tx, stage);
}

/**
 * The one way to change cards. It locks the feed's clock, lets `change` load cards and edit the draft,
 * then writes the cards, their search text and the facet counts, in sets and in one transaction.
 */
export function changeFeed<Result>(
  db: Database,
  change: (feed: FeedChange) => Promise<Result>,
): Promise<Result> {
  return db.$transaction(async (tx) => {
    const feed = new FeedChange(tx, new Draft(await lockClock(tx, 'feed')));
    const result = await change(feed);
    await save(feed);
    return result;
  });
}
