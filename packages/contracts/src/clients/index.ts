export * from './clients.ts';
export type { Connection } from './entries.ts';
export * from './setup.ts';
