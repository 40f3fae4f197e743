import { hash } from 'node:crypto';
import type { Severity } from '@agent-center/contracts';

// These are stored. A digest is marked, so that no two sorts of key can meet.

const digest = (text: string): string => hash('sha1', text, 'base64url').slice(0, 12);

/** Counts, times and ids differ between repeats of one log line. */
const HAS_DIGIT = /\b[a-z_]*\d\w*/gi;

export function eventKey(event: { kind: string; severity: Severity; message: string }): string {
  return digest(`${event.severity} ${event.kind} ${event.message.replace(HAS_DIGIT, '0')}`);
}

export function stateKey(kind: string): string {
  return `state:${kind}`;
}

/** Every task is its own, but for those that mirror an ask. */
export const TASK_KEY = 'task:';
export const ASK_KEY_PREFIX = 'ask:';

export function guidanceKey(type: 'instruction' | 'learning', kind: string | null, text: string): string {
  return `${type}:${digest(`${kind ?? ''} ${text}`)}`;
}
