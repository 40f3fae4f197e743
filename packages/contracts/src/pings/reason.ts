/**
 * Why a ping was addressed to a destination or a person, whatever their own match. People are named as in a
 * card's `owner`. It is stored, so new fields start optional.
 */
export type PingReason =
  | { kind: 'assigned'; by: string; to: string }
  /** `id` and `name` are the escalation's, and `step` counts from 1. */
  | { kind: 'escalation'; id: string; name: string; step: number; steps: number };
