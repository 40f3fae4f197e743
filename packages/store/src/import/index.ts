export * from './cards.ts';
export * from './credentials.ts';
