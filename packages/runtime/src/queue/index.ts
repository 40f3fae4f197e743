export * from './message-queue.ts';
export * from './transport.ts';
