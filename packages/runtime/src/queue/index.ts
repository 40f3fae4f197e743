export * from './message-queue.ts';
export { redisRoute } from './redis.ts';
export * from './transport.ts';
