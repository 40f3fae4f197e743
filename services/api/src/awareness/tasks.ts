import { randomUUID } from 'node:crypto';
import { routes, type Task } from '@agent-center/contracts';
import type { Endpoint } from '@agent-center/runtime';
import { type StoredSignal, toSignal } from '@agent-center/store/awareness';
import type { ApiContext } from '../context.ts';
import { editSignals, loadOwnSignal } from './edit.ts';
import { demand, type Listener, noSuchSignal } from './listener.ts';
import { type Actor, claimed, moved } from './task-rules.ts';

const DEFAULT_LEASE_SECONDS = 900;

type Rule = (task: StoredSignal, actor: Actor) => Partial<StoredSignal> | undefined;

export function taskEndpoints(context: ApiContext): Endpoint[] {
  const { on } = context;

  function apply(caller: Listener, id: string, rule: Rule): Promise<Task> {
    return editSignals(context, async (change) => {
      const task = await loadOwnSignal(change, caller, id);
      if (task.type !== 'task') throw noSuchSignal();
      // The reply shows the task.
      demand(caller, 'listen', task.channel);
      const fields = rule(task, { name: caller.name, overrules: !caller.agentId });
      if (fields) change.draft[fields.status ? 'change' : 'amend'](task, fields);
      return toSignal({ ...task, type: 'task' });
    });
  }

  const moves = [
    [routes.releaseTask, 'open'],
    [routes.blockTask, 'blocked'],
    [routes.finishTask, 'done'],
  ] as const;

  return [
    on(routes.claimTask, async ({ caller, params, body }) => {
      const { claim = randomUUID(), lease = DEFAULT_LEASE_SECONDS } = body ?? {};
      const until = (): string => new Date(Date.now() + lease * 1000).toISOString();
      const task = await apply(caller, params.id, (held, actor) => claimed(held, actor, claim, until()));
      return { status: 200, body: { ...task, claim } };
    }),

    ...moves.map(([route, status]) =>
      on(route, async ({ caller, params, body }) => ({
        status: 200,
        body: await apply(caller, params.id, (held, actor) => moved(held, actor, status, body ?? {})),
      })),
    ),
  ];
}
