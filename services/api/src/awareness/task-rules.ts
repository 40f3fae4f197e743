import type { TaskStatus } from '@agent-center/contracts';
import { Problem } from '@agent-center/runtime';
import type { StoredSignal } from '@agent-center/store/awareness';

// Each takes a task as it stands, lapses applied, and returns the fields to change or throws a conflict.

type Held = Pick<StoredSignal, 'status' | 'claim' | 'changed_by' | 'expires_at'>;

export interface Actor {
  name: string;
  /** May take a task from whoever holds it. */
  overrules: boolean;
}

function notOpen({ status, changed_by, expires_at }: Held): Problem {
  const until = status === 'claimed' ? ` until ${expires_at}` : '';
  return new Problem('conflict', `That task is ${status}, by ${changed_by}${until}. Pick another.`);
}

/** A claim is its own credential, so two windows of one agent cannot both win. */
export function claimed(task: Held, { name }: Actor, claim: string, until: string): Partial<StoredSignal> {
  if (task.status === 'claimed' && task.claim === claim && task.changed_by === name)
    return { expires_at: until };
  if (task.status !== 'open') throw notOpen(task);
  return { status: 'claimed', claim, changed_by: name, expires_at: until, note: null };
}

/** Undefined if it is there already, which makes a retry harmless. */
export function moved(
  task: Held,
  actor: Actor,
  status: Exclude<TaskStatus, 'claimed'>,
  { claim, note }: { claim?: string; note?: string },
): Partial<StoredSignal> | undefined {
  const isOtherClaim = claim !== undefined && claim !== task.claim;
  if (task.status === status && (status === 'open' || !isOtherClaim)) return undefined;
  if (isOtherClaim)
    throw new Problem(
      'conflict',
      `That claim has lapsed, and the task is now ${task.status}. Claim it again if it is open.`,
    );
  if (
    task.status === 'done' ||
    (task.status === 'claimed' && task.changed_by !== actor.name && !actor.overrules)
  )
    throw notOpen(task);

  const holder = status === 'open' ? { claim: null, changed_by: null } : { changed_by: actor.name };
  return { status, ...holder, expires_at: null, note: note ?? null };
}
