import { fitsChannel, FOREIGN_SCOPE, type Instruction, kindIn, routes } from '@agent-center/contracts';
import { type Endpoint, invalid, Problem } from '@agent-center/runtime';
import { guidanceKey, type SignalChange, type StoredSignal, toSignal } from '@agent-center/store/awareness';
import type { ApiContext } from '../context.ts';
import { demandWrite, editSignals, loadOwnSignal } from './edit.ts';
import { type Listener, noSuchSignal } from './listener.ts';

interface Wording {
  text: string;
  scope?: string;
}

/** Adds it unless it stands already. */
async function instruct(
  change: SignalChange,
  { agentId, agentSlug }: Listener,
  channelName: string,
  { text, scope }: Wording,
  replaced?: StoredSignal,
): Promise<{ isNew: boolean; instruction: Instruction }> {
  if (!fitsChannel(scope, channelName)) throw invalid([{ loc: 'scope', msg: FOREIGN_SCOPE }]);
  const { draft } = change;
  const kind = kindIn(scope) ?? null;
  const key = guidanceKey('instruction', kind, text);
  await change.load({ standing: [{ channel: channelName, key }] });
  if (replaced && replaced.key !== key) draft.change(replaced, { status: 'replaced' });

  const channel = draft.channel(channelName);
  const same = draft.latest(channel, key);
  const fields = { type: 'instruction', status: 'current', key, kind, message: text, at: draft.now } as const;
  const stored =
    same?.status === 'current'
      ? same
      : draft.addStanding(channel, { ...fields, agent_id: agentId, agent: agentSlug });
  return { isNew: stored !== same, instruction: toSignal({ ...stored, type: 'instruction' }) };
}

export function guidanceEndpoints(context: ApiContext): Endpoint[] {
  const { on } = context;
  return [
    on(routes.addInstruction, async ({ caller, params: { channel }, body }) => {
      demandWrite(caller, 'instruct', channel);
      const { isNew, instruction } = await editSignals(context, (change) =>
        instruct(change, caller, channel, body),
      );
      return { status: isNew ? 201 : 200, body: instruction };
    }),

    on(routes.replaceInstruction, async ({ caller, params, body }) => {
      const { instruction } = await editSignals(context, async (change) => {
        const old = await loadOwnSignal(change, caller, params.id);
        if (old.type !== 'instruction') throw noSuchSignal();
        if (old.status !== 'current')
          throw new Problem(
            'conflict',
            `That instruction was ${old.status} meanwhile. List the channel's instructions, and start from those.`,
          );
        return instruct(change, caller, old.channel, body, old);
      });
      return { status: 200, body: instruction };
    }),

    on(routes.endSignal, async ({ caller, params }) => {
      await editSignals(context, async (change) => {
        const signal = await loadOwnSignal(change, caller, params.id);
        if (signal.type === 'event' || signal.type === 'task')
          throw new Problem(
            'conflict',
            'Only a state, an instruction or a learning can be ended. An event stays, and a task is marked as done.',
          );
        if (signal.status === 'current') change.draft.change(signal, { status: 'ended' });
      });
      return { status: 204 };
    }),
  ];
}
