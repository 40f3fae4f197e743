import { setTimeout as sleep } from 'node:timers/promises';
import type { StoredCard } from '@agent-center/contracts';
import { ownerChanged, type OwnerRefusal } from '@agent-center/contracts/lifecycle';
import type { Database } from '../database.ts';
import { changeCards } from '../feed/change-cards.ts';
import { allows, type Grant } from '../grant.ts';
import { findPerson } from '../people/known-people.ts';
import { addressPings } from '../pings/address-pings.ts';
import { asksHeldAfter, asksToChange } from './handover-asks.ts';
import {
  beginHandover,
  claimAbandoned,
  endHandover,
  FORGET_ENDED,
  type Handover,
  type ScopedChange,
  touch,
} from './handovers.ts';

/** Cards in one transaction. Their agents' posts wait for it, so it must be short. */
export const OWNER_CHUNK = 250;

const RETRY_MS = 50;

/** What a change did to a card. `after` is the same object as `before` if it changed nothing. */
export interface OwnerResult {
  before: StoredCard;
  after: StoredCard;
  refusal?: OwnerRefusal;
}

/** Told of each chunk once it is committed. `named` are the ids in it that the caller gave. */
type OnResults = (results: OwnerResult[], named: readonly string[]) => void;

function changeChunk(db: Database, handover: Handover, ids: readonly string[]): Promise<OwnerResult[]> {
  const { change, causes } = handover;
  return changeCards(db, ids, async (_, feed) => {
    const [underWay] = await feed.read(touch(handover));
    // If another process has finished it, a later handover may have come since, which this must not overwrite.
    const isFinished = underWay.length < causes.length;
    return ids.flatMap((id): OwnerResult | [] => {
      const before = feed.draft.get(id);
      if (!before || !allows(change.fleets, before.fleet)) return [];
      const next = isFinished ? before : ownerChanged(before, change);
      if (typeof next === 'string') return { before, after: before, refusal: next };
      return { before, after: next === before ? before : feed.draft.put(next) };
    });
  });
}

/** Changes the `named` cards, and then the other asks of their blockers. It returns the ids of those it changed. */
async function carryOut(
  db: Database,
  handover: Handover,
  named: readonly string[] = [],
  onResults?: OnResults,
): Promise<string[]> {
  const others = handover.causes.length > 0 ? await asksToChange(db, handover) : [];
  const ids = [...new Set([...named, ...others])];
  const changed: string[] = [];
  for (let start = 0; start < ids.length; start += OWNER_CHUNK) {
    const results = await changeChunk(db, handover, ids.slice(start, start + OWNER_CHUNK));
    for (const { before, after } of results) if (after !== before) changed.push(after.id);
    onResults?.(results, named.slice(start, start + OWNER_CHUNK));
  }
  return changed;
}

/** Ends the handover, and in the same transaction pings whoever has been given these asks by somebody else. */
async function finish(db: Database, handover: Handover, card_ids: readonly string[]): Promise<void> {
  const { owner, by } = handover.change;
  const writes = [endHandover(handover)];
  if (owner && by && owner !== by && card_ids.length > 0) {
    const person = await findPerson(db, owner);
    const reason = { kind: 'assigned', by, to: owner } as const;
    if (person) writes.push(addressPings([{ to: { person }, card_ids, reason }], new Date().toISOString()));
  }
  await db.$transaction(writes.map((write) => db.$executeRaw(write)));
}

/** Finishes the handovers whose process has died, and forgets those that ended a while ago. */
export async function finishAbandonedHandovers(db: Database): Promise<void> {
  for (const handover of await claimAbandoned(db)) {
    await carryOut(db, handover);
    await finish(db, handover, await asksHeldAfter(db, handover));
  }
  await db.$executeRaw(FORGET_ENDED);
}

async function beginInTurn(
  db: Database,
  ids: readonly string[],
  change: ScopedChange,
  readable: Grant,
): Promise<Handover> {
  for (;;) {
    const handover = await beginHandover(db, ids, change, readable);
    if (handover) return handover;
    await sleep(RETRY_MS);
    await finishAbandonedHandovers(db);
  }
}

/**
 * Takes, releases or assigns the cards with these ids, and the whole blocker of each. A page holds `OWNER_CHUNK`
 * ids at most. An assignment pings once, however many pages there are.
 */
export async function changeOwners(
  db: Database,
  pages: Iterable<readonly string[]> | AsyncIterable<readonly string[]>,
  { change, readable }: { change: ScopedChange; readable: Grant },
  onResults?: OnResults,
): Promise<void> {
  const changed: string[][] = [];
  let handover: Handover | undefined;
  for await (const ids of pages) {
    if (handover) await finish(db, handover, []);
    handover = await beginInTurn(db, ids, change, readable);
    changed.push(await carryOut(db, handover, ids, onResults));
  }
  if (handover) await finish(db, handover, changed.flat());
}
