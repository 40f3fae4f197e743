// This is `agent-center/client`: whatever it exports must keep working in every later release.
export type {
  BatchResult,
  BulkResult,
  Caller,
  Card,
  CardDetail,
  Category,
  Counts,
  Facets,
  OwnCard,
  Page,
  Priority,
  ProblemDocument,
  Receipt,
} from '@agent-center/contracts';
export { BatchError } from './batch.ts';
export * from './client.ts';
export * from './errors.ts';
export type { Input, Operation, Output } from './operations.ts';
export type { ClientOptions, Token } from './options.ts';
export type { NewPost, Posted, PostOptions, RequestOptions, Resolved } from './posting.ts';
export type { FeedEvent, FollowOptions } from './stream.ts';
