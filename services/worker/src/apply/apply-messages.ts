import { createHash } from 'node:crypto';
import { check, describeErrors, isRecord, Message, type Outcome, storable } from '@agent-center/contracts';
import {
  changeFeed,
  type Database,
  loadBatch,
  recordBatch,
  setAside,
  whyDataWasRefused,
} from '@agent-center/store';
import { z } from 'zod';
import { CannotApply, grouped, type Grouped, Reducer } from './reducer.ts';

export interface Applied extends Outcome {
  /** Why it was set aside. */
  reason?: string;
}

/** While Postgres writes one chunk of a large batch, the next is loaded and reduced. */
const CHUNK = 200;

const CompiledMessage = z.compile(Message);

function read(sent: unknown): Grouped {
  const checked = check(CompiledMessage, sent, 'message');
  if (checked.errors) throw new CannotApply(`This worker cannot read it. ${describeErrors(checked.errors)}`);
  return grouped(checked.value);
}

function applyTogether(db: Database, sent: readonly unknown[]): Promise<Outcome[]> {
  return changeFeed(db, async (feed) => {
    const reducer = new Reducer(feed.draft);
    const outcomes: Outcome[] = [];
    for (let start = 0; start < sent.length; start += CHUNK) {
      const entries = sent.slice(start, start + CHUNK).map(read);
      const messages = entries.map(({ message }) => message);
      const applied = reducer.applyAll(entries, await loadBatch(feed, messages, entries));
      recordBatch(feed, messages, applied, new Date());
      outcomes.push(...applied.outcomes);
      void feed.save();
    }
    return outcomes;
  });
}

async function setAsideAlone(db: Database, sent: unknown, reason: string): Promise<Applied> {
  const message = JSON.stringify(sent);
  const field = (name: string): string | undefined =>
    z.guid().safeParse(isRecord(sent) ? sent[name] : undefined).data;
  // One without an id gets the same one each time that it is delivered.
  const id = field('id') ?? createHash('sha256').update(message).digest('hex').slice(0, 32);
  await setAside(db, {
    id,
    agent_id: field('agent_id') ?? null,
    message,
    reason: storable(reason),
    set_aside_at: new Date().toISOString(),
  });
  return { id, result: 'set_aside', reason };
}

/**
 * Applies messages in order, in one transaction if it can. When one of them can never apply, halving finds
 * it and it is set aside alone. Any other failure is thrown, and all of them are safe to try again.
 */
export async function applyMessages(db: Database, sent: readonly unknown[]): Promise<Applied[]> {
  if (sent.length === 0) return [];
  try {
    return await applyTogether(db, sent);
  } catch (error) {
    const reason = error instanceof CannotApply ? error.message : whyDataWasRefused(error);
    if (reason === undefined) throw error;
    if (sent.length === 1) return [await setAsideAlone(db, sent[0], reason)];
    const middle = Math.ceil(sent.length / 2);
    return [
      ...(await applyMessages(db, sent.slice(0, middle))),
      ...(await applyMessages(db, sent.slice(middle))),
    ];
  }
}
