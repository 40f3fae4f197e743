// This is `agent-center/client`: whatever it exports must keep working in every later release.
export type {
  Agent,
  ApplyResult,
  Assignee,
  AuditExportRecord,
  BatchResult,
  Blocker,
  BulkResult,
  Caller,
  Card,
  CardDetail,
  CardExportRecord,
  Category,
  ChangedAgent,
  Channel as ChannelSummary,
  ConfigChange,
  ConfigFile,
  Counts,
  Destination,
  Digest,
  DigestSchedule,
  Erasure,
  Escalation,
  EventSignal,
  Facets,
  FleetDetail,
  NextStep,
  OwnCard,
  Page,
  PersonSummary,
  Priority,
  ProblemDocument,
  Receipt,
  Role,
  Roles,
  Rule,
  Run,
  RunCounts,
  RunDetail,
  RunState,
  RunStep,
  SentEvent,
  Severity,
  Signal,
  SignedOut,
  Surface,
  Task,
  TimelineEntry,
  Viewer,
} from '@agent-center/contracts';
export type { ActiveRun, RunOptions } from './active-run.ts';
export type { AgentQuery } from './agents.ts';
export type * from './awareness/channel.ts';
export * from './awareness/inject.ts';
export type { Handler, ReceiveOptions } from './awareness/receive.ts';
export { BatchError } from './batch.ts';
export * from './client.ts';
export { type EraseOptions, ErasureError } from './erasing.ts';
export * from './errors.ts';
export type { AuditExportQuery, CardExportQuery } from './export.ts';
export type { BlockerOrId, CardOrId } from './methods/arguments.ts';
export type { BlockerCardsQuery, BlockerOptions, BlockerQuery, BlockerTriage } from './methods/blockers.ts';
export type { ApplyOptions, ConfigQuery } from './methods/config.ts';
export type { FeedQuery, OccurrenceQuery } from './methods/feed.ts';
export type { FleetChange, FleetQuery } from './methods/fleets.ts';
export type { RunOrId, RunQuery, RunStepQuery } from './methods/runs.ts';
export type { BlockerTimelineQuery, TimelineQuery } from './methods/timelines.ts';
export type { BulkTriage, OwnerOptions } from './methods/triage.ts';
export type { Input, Operation, Output } from './operations.ts';
export type { ClientOptions, Token } from './options.ts';
export type { NewPost, Posted, PostOptions, RequestOptions, Resolved, Warned } from './posting.ts';
export type { NewReport, Reported } from './report-run.ts';
export type { RunChange } from './run-reporter.ts';
export type { NewQuery } from './seen.ts';
export type { FeedEvent, FollowOptions } from './stream.ts';
