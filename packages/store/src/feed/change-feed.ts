import { afterAlarmEnded } from '@agent-center/contracts/lifecycle';
import { saveWaitingAsks } from '../blockers/blocker-writes.ts';
import { type BlockerWrites, countAsks } from '../blockers/count-asks.ts';
import { followMerges } from '../blockers/merges.ts';
import type { Pipeline } from '../connections/pipeline.ts';
import type { Writer } from '../database.ts';
import { type Versions, withVersions } from '../epochs/with-versions.ts';
import { followEscalations } from '../escalations/follow-escalations.ts';
import { inheritOwners } from '../owners/inherit-owners.ts';
import { RULES_REVISION } from '../rules/revision.ts';
import { followRuns } from '../runs/follow-runs.ts';
import { raiseRunRevisions } from '../runs/run-writes.ts';
import { execute, selectWhileLocked } from '../sql.ts';
import { saveTimelines } from '../timeline/change-writes.ts';
import {
  deleteCards,
  insertCards,
  raiseVersions,
  setFleetVersions,
  updateCards,
  writeTexts,
} from './card-writes.ts';
import type { Draft } from './draft.ts';
import { moveFacetCounts } from './facet-counts.ts';
import { FeedChange } from './feed-change.ts';
import { inReservedOrder } from './reserved-order.ts';
import { type FeedScope, lockAgents } from './lock-agents.ts';

/** Something that the change had read was changed before it could commit. */
class Outdated extends Error {}

async function archiveEndedAlarms(feed: FeedChange): Promise<void> {
  const { draft } = feed;
  if (draft.alarmEnds.length === 0) return;
  await feed.loadCards(draft.alarmEnds.map(({ alarm_id }) => alarm_id));
  for (const end of draft.alarmEnds) {
    const alarm = draft.get(end.alarm_id);
    const next = alarm && afterAlarmEnded(alarm, end);
    if (next && next !== alarm) draft.put(next);
  }
}

/** Nearly all of the work. It touches only rows that belong to the locked agents, so writers do it side by side. */
function saveCards(tx: Pipeline, feed: FeedChange): void {
  const { changes } = feed.draft;
  const [update, insert] = [updateCards(changes), insertCards(changes)];
  const rest = [
    ...feed.writes,
    ...deleteCards(changes),
    writeTexts(changes),
    ...saveWaitingAsks(changes),
    ...saveTimelines(feed),
  ];
  // A group's old card must be archived before the unique index admits its new one.
  const archives = changes.some(({ before, after }) => before && !before.archived_at && after?.archived_at);
  const stages = insert && archives ? [[update], [insert, ...rest]] : [[update, insert, ...rest]];
  for (const stage of stages) void execute(tx, stage);
}

/**
 * The little that writers share, which is written under the counter's lock. Versions must rise in the order
 * of commits. So if another writer has committed later versions meanwhile, those of these cards are raised.
 */
function saveVersions(
  tx: Pipeline,
  draft: Draft,
  versions: Versions,
  finishCounting: (version: number) => BlockerWrites,
): void {
  const { changes } = draft;
  const { after } = draft.reservation;
  const overtakenBy = Math.max(0, versions.after - after);
  draft.raiseVersions(overtakenBy);
  const blockers = finishCounting(draft.version);
  void execute(tx, [
    ...(overtakenBy > 0 ? raiseVersions(changes, after, overtakenBy) : []),
    ...moveFacetCounts(changes, blockers.totals),
    ...blockers.writes,
    setFleetVersions(draft),
    ...versions.saveUpTo(draft.version),
  ]);
}

const listeners = new WeakMap<Writer, () => void>();

/** Calls `listener` after each commit on `db` that changed or deleted a card. */
export function onCardsChanged(db: Writer, listener: () => void): void {
  listeners.set(db, listener);
}

/**
 * The one way to change cards. It locks the agents in `scope`, and lets `change` load their cards and put the
 * next states in the draft. All that must follow happens here, so that no caller can forget it: ended alarms are
 * archived, the search text, the facet counts, the blockers, the timelines and the runs are written in the same transaction, and
 * readers are woken after the commit. If a rule changes meanwhile, or the owner of a blocker that an ask joins,
 * `change` is called again in a new transaction.
 */
export async function changeFeed<Result>(
  db: Writer,
  scope: FeedScope,
  change: (feed: FeedChange) => Result | Promise<Result>,
): Promise<Result> {
  const { awaitEarlier, leave } = inReservedOrder(db);
  try {
    const { result, hasChanged } = await withVersions(db, 'feed', async (tx, lockCounter) => {
      const locking = lockAgents(db, tx, scope);
      const feed = new FeedChange(tx, locking);
      const result = await change(feed);
      await feed.locked;
      await archiveEndedAlarms(feed);
      const { has_merges, has_owners } = await locking;
      await followMerges(feed, has_merges);
      const checkOwners = await inheritOwners(tx, feed.draft.changes, has_owners);
      await followEscalations(feed);
      // Before the cards, whose trigger looks for runs that have not followed their ask.
      void execute(tx, await followRuns(feed));
      saveCards(tx, feed);
      await awaitEarlier(feed.draft.changes.length);
      // Before the counter, so that no writer holds what all fleets share while it waits for one fleet's row.
      void execute(tx, [raiseRunRevisions(feed.runs.changedFleets)]);
      if (feed.draft.changes.length + feed.draft.resetFleets.size === 0) return { result, hasChanged: false };

      const [versions, [[revision]], finishCounting, areOwnersCurrent] = await Promise.all([
        lockCounter(),
        selectWhileLocked(tx, RULES_REVISION),
        countAsks(tx, feed.draft.changes),
        checkOwners(),
      ]);
      const areRulesCurrent = feed.rulesRevision === undefined || feed.rulesRevision === revision?.epoch;
      if (!areRulesCurrent || !areOwnersCurrent) throw new Outdated();
      saveVersions(tx, feed.draft, versions, finishCounting);
      leave();
      return { result, hasChanged: true };
    });
    // Deferred, so that the caller first answers whoever waits for this change.
    if (hasChanged) setImmediate(() => listeners.get(db)?.());
    return result;
  } catch (error) {
    if (error instanceof Outdated) return changeFeed(db, scope, change);
    throw error;
  } finally {
    leave();
  }
}
