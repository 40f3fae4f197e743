import { newMessageId, type PingReason } from '@agent-center/contracts';
import type { Transaction } from '@agent-center/store';
import {
  findIncidents,
  type Incident,
  type IncidentAsk,
  type OpenAsk,
  saveIncidentAsks,
  saveIncidents,
} from '@agent-center/store/pings';
import { foldIntoTopics } from '../topics.ts';
import { blankIncident, soleAgentOf, withAsks } from './incident-rules.ts';

/** An ask that version 1.0.0 opened has no cause until a worker has counted it. */
const causeOf = ({ id, cause }: Pick<OpenAsk, 'id' | 'cause'>): string => cause ?? `card.${id}`;

/**
 * Gives each lone ask and each blocker one incident, which is the one that it already has if there is one.
 * `resumeIncidentScan` must have been called before the asks were read.
 */
export async function openIncidents(
  tx: Transaction,
  destinationId: string,
  asks: readonly OpenAsk[],
  reason: PingReason | null,
): Promise<void> {
  if (asks.length === 0) return;
  const found = await findIncidents(
    tx,
    destinationId,
    asks.map(causeOf),
    asks.map(({ id }) => id),
  );
  const byCard = new Map(found.flatMap((incident) => incident.card_ids.map((id) => [id, incident] as const)));
  const byCause = new Map(found.map((incident) => [incident.cause, incident]));

  const changed = new Map<string, Incident>();
  const members: IncidentAsk[] = [];
  for (const { cards } of foldIntoTopics(asks)) {
    const cause = causeOf(cards[0] as OpenAsk);
    const present = cards.flatMap(({ id }) => byCard.get(id) ?? []);
    const peer = byCause.get(cause);
    const joinsPeer = peer && (!peer.sole_agent_id || peer.sole_agent_id !== soleAgentOf(cause, cards));
    const chosen =
      present.find((incident) => incident.cause === cause) ??
      (joinsPeer ? peer : blankIncident(newMessageId(Date.now()), destinationId, cause));
    // Those that lose an ask may have none left.
    for (const left of present) changed.set(left.id, { ...(changed.get(left.id) ?? left), is_due: true });
    changed.set(chosen.id, withAsks(changed.get(chosen.id) ?? chosen, cards, reason));
    for (const { id, is_unattended } of cards)
      members.push({ destination_id: destinationId, card_id: id, incident_id: chosen.id, is_unattended });
  }
  await tx.$executeRaw(saveIncidents([...changed.values()]));
  await tx.$executeRaw(saveIncidentAsks(members));
}
