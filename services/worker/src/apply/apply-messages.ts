import { type Fire, Message, newMessageId, type Outcome, toOwnCard } from '@agent-center/contracts';
import {
  changeFeed,
  type Database,
  loadBatch,
  loadWatermarks,
  probeWrite,
  recordBatch,
  recordWatermarks,
  type Writer,
} from '@agent-center/store';
import { z } from 'zod';
import { applyOrSetAside, readMessage } from '../consume/set-aside.ts';
import { SpanTrees } from '../spans/span-trees.ts';
import { entryOf, Reducer } from './reducer.ts';
import { Watermarks } from './watermarks.ts';

export interface Applied extends Outcome {
  /** Why it was set aside. */
  reason?: string;
}

/** Only a job of version 1.0.0 can hold more. */
const MAX_IN_TRANSACTION = 500;

const CompiledMessage = z.compile(Message);

/** Applies messages in order, in one transaction. */
export async function applyTogether(db: Writer, sent: readonly unknown[]): Promise<Outcome[]> {
  const entries = sent.map((one) => entryOf(readMessage(CompiledMessage, one)));
  const messages = entries.map(({ message }) => message);
  const grouped = entries.filter((entry) => 'group_id' in entry);
  const withEventTime = grouped.filter(({ message }) => message.stamp);
  const agentIds = messages.map(({ agent_id }) => agent_id);

  const effects = await changeFeed(
    db,
    { agentIds, versions: sent.length, hasTimeLimit: true },
    async (feed) => {
      const [context, stored, spanTrees] = await Promise.all([
        loadBatch(feed, messages, grouped),
        withEventTime.length > 0 ? loadWatermarks(feed, withEventTime) : [],
        SpanTrees.load(feed, messages),
      ]);
      const watermarks = new Watermarks(stored);
      const now = new Date();
      const reducer = new Reducer(feed, context, watermarks, spanTrees, now.toISOString());
      const effects = entries.map((entry) => reducer.apply(entry));
      recordBatch(feed, reducer.records, now);
      if (withEventTime.length > 0) recordWatermarks(feed, watermarks.changes);
      await spanTrees.save(feed, now);
      return effects;
    },
  );

  return effects.map(({ result, card, run }, index) => {
    const { id, reply } = messages[index] as Message;
    return {
      id,
      result,
      run,
      card_id: card?.id,
      card: card && reply === 'card' ? toOwnCard(card) : undefined,
    };
  });
}

function harmlessFire(agent_id: string): Fire {
  const post = { type: 'probe', title: 'Probe', body: '', category: 'activity', priority: 'min' } as const;
  return { kind: 'fire', id: newMessageId(Date.now()), agent_id, at: new Date().toISOString(), post };
}

/** Applies messages in order, and sets aside any that cannot be applied. */
export async function applyMessages(db: Database, sent: readonly unknown[]): Promise<Applied[]> {
  const applied: Applied[] = [];
  for (let start = 0; start < sent.length; start += MAX_IN_TRANSACTION) {
    const outcomes = await applyOrSetAside(db, sent.slice(start, start + MAX_IN_TRANSACTION), {
      applyTogether: (run) => applyTogether(db, run),
      probe: () => probeWrite(db, (tx, agentId) => applyTogether(tx, [harmlessFire(agentId)])),
    });
    applied.push(...outcomes);
  }
  return applied;
}
