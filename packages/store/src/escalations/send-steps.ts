import { isDeepStrictEqual } from 'node:util';
import type { StoredCard, StoredEscalation } from '@agent-center/contracts';
import { escalationFieldsOf, nextStepOf } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { changeFeed } from '../feed/change-feed.ts';
import type { FeedChange } from '../feed/feed-change.ts';
import { addressPings } from '../pings/address-pings.ts';
import { arrayText } from '../table.ts';
import { recordEntries } from '../timeline/index.ts';
import { keyOf, ownRunsOf } from './choose-runs.ts';
import { type DueQuery, findDueAsks } from './due-asks.ts';
import { membersOf, type Topic } from './escalating-asks.ts';
import type { EscalationIndex } from './escalation-index.ts';
import { listEscalationsFor, loadEscalations } from './escalations.ts';
import { type DueRun, isCoveredBy, planSteps, type StepPlan, type StepToSend } from './plan-steps.ts';
import { type FindRecipient, loadRecipients } from './recipients.ts';
import { lockCauses, saveSentSteps, sentStepsOf } from './sent-steps.ts';
import { isOutdated } from './sweep.ts';

export interface DueSteps extends DueQuery {
  hasMail: boolean;
}

export interface StepsSent {
  /** Whether more may be due. */
  hasMore: boolean;
  /** For each step, whether it had anywhere to go. */
  reached: boolean[];
}

const topicOf = ({ cause, escalation }: DueRun): Topic => ({ cause, escalation_id: escalation.id });

function byTopic<Row extends Topic>(rows: readonly Row[]): Map<string, Row> {
  return new Map(rows.map((row) => [keyOf(row.cause, row.escalation_id), row]));
}

async function plan(feed: FeedChange, due: readonly DueRun[], now: string): Promise<StepPlan> {
  // These are two statements, so that the second sees all that the last holder of a lock committed.
  const [[locked], [steps]] = await Promise.all([
    feed.read(lockCauses(due.map(({ cause }) => cause))),
    feed.read(sentStepsOf(due.map(topicOf))),
  ]);
  const [causes, sent] = [new Set(locked.map(({ cause }) => cause)), byTopic(steps)];
  const own = due.filter(({ cause }) => causes.has(cause));
  const unsent = own.filter((each) => !isCoveredBy(each, sent.get(keyOf(each.cause, each.escalation.id))));
  const [members] = await feed.read(membersOf(unsent.map(topicOf)));
  return planSteps(own, sent, byTopic(members), now);
}

function send(
  feed: FeedChange,
  steps: readonly StepToSend[],
  recipientOf: FindRecipient,
  now: string,
): boolean[] {
  const addressed = steps.map((each) => ({ ...each, to: recipientOf(each.escalation, each.step).to }));
  const pings = addressed.flatMap(({ to, card_ids, escalation: { id, name, steps }, step }) =>
    to
      ? {
          to,
          card_ids,
          reason: { kind: 'escalation', id, name, step: step.number, steps: steps.length } as const,
        }
      : [],
  );
  const entries = addressed.map(
    ({ to, card_ids: [card_id = ''], blocker, escalation: { id, name }, step }) => ({
      ...(blocker ?? { card_id }),
      at: now,
      event: {
        kind: 'escalated',
        escalation: { id, name },
        step: step.number,
        to: step.to,
        reached_nobody: !to || undefined,
      } as const,
    }),
  );
  feed.writes.push(addressPings(pings, now), recordEntries(entries));
  return addressed.map(({ to }) => to !== undefined);
}

function dueRunsOf(card: StoredCard, index: EscalationIndex, until: string, now: string): DueRun[] {
  return ownRunsOf(card, index, now, now).flatMap((each) => {
    const step = nextStepOf(each.run, each.escalation);
    return step && step.at <= until ? { ...each, card_id: card.id, step } : [];
  });
}

interface Sending {
  until: string;
  /** The escalations whose recipients were looked up, which is done before any lock is taken. */
  escalations: readonly StoredEscalation[];
  recipientOf: FindRecipient;
}

async function sendFor(
  feed: FeedChange,
  cards: readonly StoredCard[],
  { until, escalations, recipientOf }: Sending,
): Promise<boolean[]> {
  const index = await loadEscalations(feed);
  const now = new Date().toISOString();
  const isLookedUp = ({ escalation }: DueRun): boolean =>
    escalations.some((each) => isDeepStrictEqual(each, escalation));
  const asks = cards.flatMap((card) => {
    if (!isOutdated(card, index, now))
      return { card, due: dueRunsOf(card, index, until, now).filter(isLookedUp) };
    // Saving the card brings it up to date. If a step is still due then, the next round sends it.
    feed.draft.put(card);
    return [];
  });
  const { toSend, sent, moved } = await plan(
    feed,
    asks.flatMap(({ due }) => due),
    now,
  );

  for (const { card, due } of asks) {
    const steps = due.flatMap((each) => moved.get(each) ?? []);
    if (!steps[0]) continue;
    const runs = ownRunsOf(card, index, now, now).map(({ run, escalation }) => ({
      escalation,
      run: steps.find((step) => step.run.id === run.id)?.run ?? run,
    }));
    const escalated_at = card.escalated_at ?? steps[0].at;
    feed.draft.put({ ...card, ...escalationFieldsOf(card.cause ?? '', runs), escalated_at });
  }
  if (toSend.length === 0) return [];
  feed.writes.push(saveSentSteps(sent));
  return send(feed, toSend, recipientOf, now);
}

/**
 * Sends some of a fleet's due steps. A step's ping is stored in the transaction that moves its asks on, under
 * their agents' locks, so neither a crash nor a second worker can lose it or send it again.
 */
export async function sendDueSteps(db: Database, due: DueSteps): Promise<StepsSent> {
  const { fleet, until, limit, hasMail } = due;
  const found = await findDueAsks(db, due);
  const deleted = found.flatMap(({ id, agent_id }) => (agent_id ? [] : id));
  if (deleted.length > 0)
    await db.$executeRaw`DELETE FROM escalating_asks WHERE fleet = ${fleet} AND card_id = ANY(${arrayText(deleted)}::bigint[])`;
  if (found.length === deleted.length) return { hasMore: found.length === limit, reached: [] };

  const escalations = await listEscalationsFor(db, fleet);
  const recipientOf = await loadRecipients(db, escalations, hasMail);
  const scope = { agentIds: found.flatMap(({ agent_id }) => agent_id ?? []), hasTimeLimit: true };
  const reached = await changeFeed(db, scope, async (feed) =>
    sendFor(feed, await feed.loadCards(found.map(({ id }) => id)), { until, escalations, recipientOf }),
  );
  return { hasMore: found.length === limit, reached };
}
