export * from './backlogs.ts';
export * from './destinations.ts';
export * from './pending-notices.ts';
export type { CardFilter, PingableCard } from './pingable-card.ts';
export * from './pinged-blockers.ts';
export * from './pings.ts';
export * from './scan-cards.ts';
export * from './summary-drafts.ts';
export * from './vapid-keys.ts';
