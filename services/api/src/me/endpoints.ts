import {
  KEY_REUSED,
  type Receipt,
  routes,
  type SignalResult,
  statesIn,
  toOwnCard,
} from '@agent-center/contracts';
import { type Endpoint, Problem } from '@agent-center/runtime';
import { type Database, findReceipt, findSetAside } from '@agent-center/store';
import { findSignalResults } from '@agent-center/store/awareness';
import { z } from 'zod';
import type { ApiContext } from '../context.ts';
import { readCardPage } from '../feed/card-page.ts';

function receiptOfSignals(signalResults: SignalResult[]): Omit<Receipt, 'receipt_id'> {
  const id = signalResults.find((each) => typeof each === 'string');
  const reason = signalResults.find((each) => typeof each !== 'string')?.refused;
  return { status: id ? 'applied' : 'rejected', id, reason };
}

async function readReceipt(db: Database, agentId: string, id: string): Promise<Omit<Receipt, 'receipt_id'>> {
  const receipt = await findReceipt(db, agentId, id);
  if (receipt?.result === 'key_reused') return { status: 'rejected', reason: KEY_REUSED };
  if (receipt?.result === 'discarded')
    return { status: 'rejected', reason: 'It could not be applied, and an operator discarded it.' };
  if (receipt) return { status: 'applied', id: receipt.card_id ?? undefined };

  const signalResults = await findSignalResults(db, agentId, id);
  if (signalResults) return receiptOfSignals(signalResults);

  const setAside = await findSetAside(db, id);
  if (setAside?.agent_id !== agentId) return { status: 'queued' };
  return {
    status: 'rejected',
    reason: `It could not be applied, and is set aside for an operator: ${setAside.reason}`,
  };
}

export function meEndpoints({ on, db }: ApiContext): Endpoint[] {
  return [
    on(routes.getCaller, ({ caller: identity }) => ({ status: 200, body: identity.caller })),

    on(routes.listOwnCards, async ({ caller, query }) => {
      // Just after a move, some of its cards are still in its old fleet.
      const page = await readCardPage(db, 'all', {
        ...query,
        agent: caller.slug,
        states: statesIn(query, ['open', 'snoozed']),
      });
      return { status: 200, body: { ...page, items: page.items.map(toOwnCard) } };
    }),

    on(routes.getReceipt, async ({ caller, params: { id } }) => {
      if (!z.guid().safeParse(id).success)
        throw new Problem('not-found', 'That is not a receipt id. Use the receipt_id of a 202 reply.');
      return { status: 200, body: { receipt_id: id, ...(await readReceipt(db, caller.id, id)) } };
    }),
  ];
}
