export * from './post-queue.ts';
export * from './transport.ts';
