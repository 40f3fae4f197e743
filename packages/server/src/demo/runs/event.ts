import type { SentRunReport } from '@agent-center/contracts';
import type { AgentName, KeyedPost } from '../templates.ts';

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;

/** What a run sends, and when, in milliseconds since the epoch. */
export type RunEvent = { at: number; agent: AgentName } & (
  | { kind: 'run'; report: SentRunReport }
  | { kind: 'fire'; post: KeyedPost }
);
