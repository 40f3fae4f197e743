export * from './change-owners.ts';
export { firstAskToChange, listOwnersOfCause } from './handover-asks.ts';
export type { ScopedChange } from './handovers.ts';
export * from './release-asks.ts';
export * from './shared-fleets.ts';
