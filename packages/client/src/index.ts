export * from './client.ts';
export * from './errors.ts';
export type { Input, Operation, Output } from './operations.ts';
