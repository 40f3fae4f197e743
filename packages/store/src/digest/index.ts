export * from './due-digests.ts';
export * from './ping-content.ts';
export * from './read-digest.ts';
export * from './requote.ts';
export * from './schedule.ts';
