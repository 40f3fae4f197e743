import { createHash } from 'node:crypto';
import { check, describeErrors, isRecord, storable } from '@agent-center/contracts';
import {
  type Database,
  isOutage,
  isStatementTimeout,
  setAside,
  whyDataWasRefused,
} from '@agent-center/store';
import { z } from 'zod';

/** Thrown for a message that would fail on every retry, so that it is set aside. */
export class CannotApply extends Error {}

export interface SetAsideOutcome {
  id: string;
  result: 'set_aside';
  reason: string;
}

/** How the reason starts, in every release, when a message is not of a form that the worker knows. */
export const CANNOT_READ = 'This worker cannot read it.';

export function readMessage<Schema extends z.ZodType>(schema: Schema, sent: unknown): z.output<Schema> {
  const checked = check(schema, sent, 'message');
  if (checked.errors) throw new CannotApply(`${CANNOT_READ} ${describeErrors(checked.errors)}`);
  return checked.value;
}

async function setAsideAlone(db: Database, sent: unknown, reason: string): Promise<SetAsideOutcome> {
  const message = JSON.stringify(sent);
  const field = (name: string): string | undefined =>
    z.guid().safeParse(isRecord(sent) ? sent[name] : undefined).data;
  // A message without an id is identified by its hash, so a second delivery does not set it aside twice.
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

export interface Applier<Outcome> {
  /** Applies messages in one transaction. */
  applyTogether: (run: readonly unknown[]) => Promise<Outcome[]>;
  /** Applies a harmless message and takes it back. It throws if even that cannot be applied now. */
  probe: () => Promise<void>;
}

/** Why a failure would happen on every retry, if the error itself says so. */
function refusalIn(error: unknown): string | undefined {
  return error instanceof CannotApply ? error.message : whyDataWasRefused(error);
}

function describe(error: unknown): string {
  if (isStatementTimeout(error)) return 'Postgres took too long over it, although it applies other messages.';
  return `It fails, although other messages do not: ${error instanceof Error ? error.message.trim() : String(error)}`;
}

/**
 * Applies messages in order, in one transaction if it can. If that fails because of a message, the list is
 * halved until that message is found, and only it is set aside. A message is blamed for a timeout or an unknown
 * error only if it fails twice alone, while a harmless one succeeds after each. Any other failure is thrown, and
 * the caller can then safely retry the whole list.
 */
export async function applyOrSetAside<Outcome>(
  db: Database,
  sent: readonly unknown[],
  applier: Applier<Outcome>,
  hasFailedAlone = false,
): Promise<(Outcome | SetAsideOutcome)[]> {
  if (sent.length === 0) return [];
  try {
    return await applier.applyTogether(sent);
  } catch (error) {
    const refusal = refusalIn(error);
    if (refusal === undefined) {
      if (isOutage(error) && !isStatementTimeout(error)) throw error;
      // Halves may well succeed on a Postgres that is too slow to pass the probe.
      if (sent.length === 1 || !isStatementTimeout(error)) await applier.probe();
    }
    if (sent.length > 1) {
      const middle = Math.ceil(sent.length / 2);
      return [
        ...(await applyOrSetAside(db, sent.slice(0, middle), applier)),
        ...(await applyOrSetAside(db, sent.slice(middle), applier)),
      ];
    }
    if (refusal === undefined && !hasFailedAlone) return applyOrSetAside(db, sent, applier, true);
    return [await setAsideAlone(db, sent[0], refusal ?? describe(error))];
  }
}
