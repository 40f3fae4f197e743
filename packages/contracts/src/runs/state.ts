/** What an agent can say of its run. */
export const REPORTED_STATES = ['working', 'waiting', 'done', 'failed'] as const;
export type ReportedState = (typeof REPORTED_STATES)[number];

export const RUN_STATES = [...REPORTED_STATES, 'lost'] as const;
export type RunState = (typeof RUN_STATES)[number];

export const isCurrent = (state: RunState): boolean => state === 'working' || state === 'waiting';
