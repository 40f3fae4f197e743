export * from './clients.ts';
export { type Connection, shellWord } from './entries.ts';
export * from './setup.ts';
