export * from './clients.ts';
export { type Connection, type Launch, SERVER_NAME, shellWord } from './entries.ts';
export * from './setup.ts';
