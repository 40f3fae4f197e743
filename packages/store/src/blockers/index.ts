export * from './blocked-cards.ts';
export { causeOf, detachedCauseOf, titleOfCause } from './cause.ts';
export * from './choose-causes.ts';
export * from './read-blockers.ts';
export * from './uncounted-asks.ts';
