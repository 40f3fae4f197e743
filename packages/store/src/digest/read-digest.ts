import { type Digest, DIGEST_LENGTH } from '@agent-center/contracts';
import { listBlockers } from '../blockers/read-blockers.ts';
import type { Database } from '../database.ts';
import { listCards } from '../feed/list-cards.ts';
import { countsIn, talliesFor } from '../feed/tallies.ts';
import { type Grant, narrowed } from '../grant.ts';
import { inSnapshot, selectWithTimeLimit, withTimeLimit } from '../time-limit.ts';
import { type DigestQuery, pathsFor } from './paths.ts';
import { readClearedBlockers } from './read-cleared.ts';
import { readLoud } from './read-loud.ts';
import { readNew } from './read-new.ts';
import { readEndedRuns } from './read-runs.ts';
import { readTraffic } from './read-traffic.ts';
import { type Scope, toDigestCard } from './scope.ts';

async function readWaiting(db: Database, scope: Scope): Promise<Pick<Digest, 'waiting' | 'blockers'>> {
  const { grant, paths } = scope;
  const [counts, spans] = await selectWithTimeLimit(db, ...talliesFor([grant]));
  const blockers = await listBlockers(db, grant, { limit: DIGEST_LENGTH });
  const standing = blockers.items.map(({ id, title, fleet, agents, cards, waiting_since }) => {
    return { id, title, fleet, agents, cards, at: waiting_since, cleared_at: null, path: paths.blocker(id) };
  });
  const room = DIGEST_LENGTH - blockers.items.length;
  const cleared = room > 0 ? await inSnapshot(db, (tx) => readClearedBlockers(tx, scope, room)) : [];
  const asks = await listCards(db, grant, {
    states: ['open'],
    category: 'attention',
    except_cause: blockers.items.map(({ cause }) => cause),
    order: 'priority',
    limit: DIGEST_LENGTH,
  });
  return {
    waiting: {
      asks: { count: countsIn({ counts, spans }, grant, 'open').attention, path: paths.waiting },
      snoozed: { count: countsIn({ counts, spans }, grant, 'snoozed').attention, path: paths.snoozed },
      items: asks.map((ask) => toDigestCard(scope, ask, ask.waiting_since ?? ask.last_seen_at)),
    },
    blockers: {
      count: blockers.total,
      path: paths.waiting,
      items: [...standing, ...cleared],
    },
  };
}

/** Its parts are read one after another, so a digest takes one connection at a time and holds none for long. */
export async function readDigest(db: Database, readable: Grant, query: DigestQuery): Promise<Digest> {
  const now = new Date();
  const { since, until = now.toISOString(), fleet } = query;
  const scope: Scope = { grant: narrowed(readable, fleet), since, until, paths: pathsFor(query) };
  return {
    since,
    until,
    fleet: fleet ?? null,
    path: scope.paths.digest,
    ...(await readWaiting(db, scope)),
    ...(await withTimeLimit(db, (tx) => readTraffic(tx, scope))),
    runs: await inSnapshot(db, (tx) => readEndedRuns(tx, scope)),
    new: await inSnapshot(db, (tx) => readNew(tx, scope)),
    loud: await inSnapshot(db, (tx) => readLoud(tx, scope, now.getTime())),
  };
}
