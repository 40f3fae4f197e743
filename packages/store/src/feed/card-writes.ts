import { searchKey } from '@agent-center/contracts';
import { raw, rowsOf, sql, type Sql } from '../sql.ts';
import type { Change } from './draft.ts';
import { tagKeysOf } from './facet-counts.ts';
import { shelfOf } from './shelf.ts';
import type { StoredCard } from './stored-card.ts';

const CHANGING_COLUMNS = [
  ...[
    'version',
    'shelf',
    'fingerprint',
    'category',
    'type',
    'priority',
    'title',
    'body',
    'source_app',
    'source_link',
  ],
  ...[
    'actions',
    'tags',
    'tag_keys',
    'occurrences',
    'last_seen_at',
    'waiting_since',
    'read_at',
    'snoozed_until',
  ],
  ...['archived_at', 'regressed_at', 'triaged_by'],
];
const ASSIGNMENTS = raw(CHANGING_COLUMNS.map((column) => `${column} = changed.${column}`).join());

function cardRows(cards: readonly StoredCard[]): Sql {
  return rowsOf(
    'cards',
    cards.map((card) => ({ ...card, shelf: shelfOf(card), tag_keys: tagKeysOf(card) })),
  );
}

export function insertCards(changes: readonly Change[]): Sql | undefined {
  const cards = changes.flatMap(({ before, after }) => (!before && after ? [after] : []));
  return cards.length > 0 ? sql`INSERT INTO cards SELECT * FROM ${cardRows(cards)}` : undefined;
}

export function updateCards(changes: readonly Change[]): Sql | undefined {
  const cards = changes.flatMap(({ before, after }) => (before && after ? [after] : []));
  if (cards.length === 0) return undefined;
  return sql`
    UPDATE cards SET ${ASSIGNMENTS}, metadata = coalesce(changed.metadata, cards.metadata)
    FROM ${cardRows(cards)} changed WHERE cards.id = changed.id`;
}

export function deleteCards(changes: readonly Change[]): Sql[] {
  const ids = changes.flatMap(({ before, after }) => (before && !after ? [before.id] : []));
  if (ids.length === 0) return [];
  return [
    sql`DELETE FROM cards WHERE id = ANY(${ids}::bigint[])`,
    sql`DELETE FROM card_texts WHERE card_id = ANY(${ids}::bigint[])`,
  ];
}

/** A control character keeps a search from matching across two fields. */
function textOf({ title, body, group_key }: StoredCard): string {
  return searchKey([title, body, group_key].join('\u001f'));
}

export function writeTexts(changes: readonly Change[]): Sql | undefined {
  const texts = changes.flatMap(({ before, after }) =>
    after && (after.title !== before?.title || after.body !== before.body)
      ? [{ card_id: after.id, text: textOf(after) }]
      : [],
  );
  if (texts.length === 0) return undefined;
  return sql`
    INSERT INTO card_texts SELECT * FROM ${rowsOf('card_texts', texts)}
    ON CONFLICT (card_id) DO UPDATE SET text = excluded.text`;
}

export function stampFleets(changes: readonly Change[], version: number): Sql {
  const fleets = new Map<string, { name: string; version: number; reset_version: number }>();
  for (const { before, after } of changes) {
    const name = (after ?? before)?.fleet ?? '';
    const fleet = fleets.get(name) ?? { name, version: 0, reset_version: 0 };
    fleet.version = Math.max(fleet.version, after?.version ?? version);
    if (!after) fleet.reset_version = version;
    fleets.set(name, fleet);
  }
  return sql`
    INSERT INTO fleets SELECT * FROM ${rowsOf('fleets', [...fleets.values()])}
    ON CONFLICT (name) DO UPDATE
    SET version = excluded.version, reset_version = greatest(fleets.reset_version, excluded.reset_version)`;
}
