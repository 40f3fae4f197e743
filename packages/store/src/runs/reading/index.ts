export * from './count-runs.ts';
export * from './list-runs.ts';
export * from './read-run.ts';
export type { RunScope } from './run-rows.ts';
