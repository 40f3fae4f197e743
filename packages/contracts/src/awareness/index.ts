export * from './basics.ts';
export * from './channel.ts';
export * from './emission.ts';
export * from './grants.ts';
export * from './reading.ts';
export * from './sent-signal.ts';
export * from './signal.ts';
