import type { StoredCard } from '@agent-center/contracts';
import { type Rows, sql, type Sql } from '../sql.ts';
import { arrayText, table } from '../table.ts';
import { cardsWithAgents, isCardId, storedCardColumns } from './card-columns.ts';
import { type Group, groupIdsOf, type PostGroups } from './groups.ts';

/** A condition on the card `c`. The ids may come from a URL. */
export function hasIdIn(ids: readonly string[]): Sql {
  return sql`c.id = ANY(${arrayText(ids.filter(isCardId))}::bigint[])`;
}

export function cardsWhere(condition: Sql): Rows<StoredCard> {
  return sql`SELECT ${storedCardColumns} FROM ${cardsWithAgents} WHERE ${condition}`;
}

interface Lookup extends Group {
  /** A group that sorts right behind this one. Its card is wanted too, unless this one has a card of activity. */
  spare_id?: string;
}

/**
 * Asking for the next entry in the order of the groups' index forces one lookup in that index for each group.
 * Given an equality, a plan that was made while the table was small can walk all of the agent's cards instead.
 */
const nextOpenFrom = (groupId: Sql): Sql => sql`
  (c.agent_id, c.group_id) >= (wanted.agent_id, ${groupId}) AND c.archived_at IS NULL
  ORDER BY c.agent_id, c.group_id LIMIT 1`;

export function openCardsIn(groups: readonly Lookup[]): Rows<StoredCard> {
  const distinct = [
    ...new Map(groups.map((each) => [each.agent_id + each.group_id + (each.spare_id ?? ''), each])).values(),
  ];
  // If a group has no card, the next entry is its spare's. So a spare costs a lookup only behind an ask.
  return sql`
    SELECT ${storedCardColumns} FROM ${table(distinct, { agent_id: 'uuid', group_id: 'text', spare_id: 'text' })} wanted,
    LATERAL (SELECT * FROM cards c WHERE ${nextOpenFrom(sql`wanted.group_id`)}) nearest,
    LATERAL (
      SELECT nearest.* UNION ALL (
        SELECT * FROM cards c WHERE wanted.spare_id IS NOT NULL AND nearest.category = 'attention'
          AND nearest.group_id = wanted.group_id AND ${nextOpenFrom(sql`wanted.spare_id`)})
    ) c, LATERAL (SELECT * FROM agents WHERE id = c.agent_id LIMIT 1) a
    WHERE c.agent_id = wanted.agent_id AND c.group_id IN (wanted.group_id, wanted.spare_id)`;
}

/** Finds every open card that `chooseGroupId` needs for these posts. */
export function openCardsFor(posts: readonly PostGroups[]): Rows<StoredCard> {
  // An ask among the posts can take a group over, so its agent's spares are needed whatever is open now.
  const asking = new Set(
    posts.filter(({ keyless }) => keyless?.category === 'attention').map(({ agent_id }) => agent_id),
  );
  return openCardsIn(
    posts.flatMap((groups): Lookup | Lookup[] => {
      const { agent_id, group_id, keyless } = groups;
      if (!keyless) return groups;
      if (asking.has(agent_id)) return groupIdsOf(groups).map((id) => ({ agent_id, group_id: id }));
      const own = { agent_id, group_id, spare_id: keyless.spare_id };
      return keyless.fingerprint_id === group_id
        ? own
        : [own, { agent_id, group_id: keyless.fingerprint_id }];
    }),
  );
}
