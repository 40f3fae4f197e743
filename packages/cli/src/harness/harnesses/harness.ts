import type { HarnessId } from '@agent-center/contracts/clients';

/** What a session needs from a person. It never holds a command or a file's content, which may contain secrets. */
export interface Wait {
  for: 'permission' | 'answer';
  /** The name of the tool, or the text of the question. */
  subject?: string;
  detail?: string;
}

export interface Failure {
  error?: string;
  detail?: string;
}

export type EventDetails =
  /** A session has been opened, resumed, cleared or compacted. Compaction may come in the middle of a turn. */
  | { kind: 'started' }
  | { kind: 'prompted'; prompt?: string }
  /** A person may be needed, unless a rule or another hook answers first. */
  | { kind: 'pending'; wait: Wait }
  /** The pending request has gone unanswered, so a person is needed. */
  | { kind: 'overdue' }
  | { kind: 'waiting'; wait: Wait }
  /** A tool has run, or a person has answered. */
  | { kind: 'working' }
  /** The turn goes on, and so may a wait. */
  | { kind: 'alive' }
  /** The turn has ended normally. With `hasSubagents`, the session goes on by itself when they finish. */
  | { kind: 'finished'; hasSubagents?: boolean }
  | { kind: 'interrupted' }
  /** The session has been at its prompt for a while. */
  | { kind: 'idle' }
  | ({ kind: 'failed' } & Failure)
  /**
   * The session is over. `failure` is the error that ended it, which may have been reported already.
   * `isDeliberate` means that a person is known to have ended it.
   */
  | { kind: 'ended'; failure?: Failure; isDeliberate?: boolean };

export interface Origin {
  session?: string;
  folder?: string;
  /** The subagent's id, if any. One subagent may wait while the others work. */
  actor?: string;
  transcript?: string;
  /** The id is not that of a person's session, and so names no run. */
  isRunless?: boolean;
}

export type SessionOrigin = Origin & { session: string };
export type HookEvent = EventDetails & SessionOrigin;

/** JSON from another program, whose shape is not guaranteed. */
export type Payload = Record<string, unknown>;

export interface Hook {
  matcher?: string;
  read: (payload: Payload) => EventDetails | undefined;
  /** Set if the hook can add to the model's context. It tells whether that context is fresh. */
  isContextFresh?: (payload: Payload) => boolean;
  /** The output that adds the `run_id` to a call of one of our tools, for a hook that comes before such calls. */
  joinRun?: (payload: Payload, runId: string) => object | undefined;
  /** Only runs need it, so releases before them did not install it. */
  isForRuns?: boolean;
}

/** Where a harness keeps each part, as absolute paths. */
export interface Files {
  mcp: string;
  hooks: string;
  skills: string;
}

export interface Harness {
  id: HarnessId;
  userFiles: (home: string, setting: (name: string) => string | undefined) => Files;
  projectFiles?: (project: string) => Files;
  /** The key under which it lists MCP servers. `serverFields` is what a stdio entry needs besides its command. */
  servers: string;
  serverFields?: object;
  /** The top-level fields that its hooks file must have. */
  hookFileFields?: Record<string, unknown>;
  /** Builds the entry that goes in an event's list of hooks. */
  hookEntry: (command: string, matcher?: string) => object;
  /** The hooks to install, by the harness's name for each event. */
  hooks: Record<string, Hook>;
  /** Finds the session that a payload belongs to, or returns undefined if another program sent it. */
  origin: (payload: Payload) => Origin | undefined;
  /** Finds in the transcript that a turn which began at `since` has ended in a way that fires no hook. */
  silentEnd?: (transcript: string, since: number) => EventDetails | undefined;
  /** Nothing can add the `run_id` to its model's posts, so the model is told it. */
  needsRunNotice?: boolean;
  /** One process runs the hooks of all its windows, so their environment is that of the first window. */
  sharesProcess?: boolean;
  /** The output that adds `text` to the model's context. */
  context: (text: string, eventName: string) => object;
  /** A smaller size for the surface, for a harness that would truncate the usual one. */
  surfaceChars?: number;
  /** It appends the event to the hook's line as a here-document, which only the line's last command receives. */
  appendsInput?: boolean;
  /** It may lose the context that is added at the start of a session, so the next hook that can adds it again. */
  mayDropStartContext?: boolean;
  /** The oldest version in which the hooks work, and the program that prints its own with `--version`. */
  minimumVersion?: { program: string; version: string; because: string };
  /** What is left for the person to do. */
  nextSteps: string;
}

export const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' && value.trim()) || undefined;

export const fieldsOf = (value: unknown): Payload =>
  typeof value === 'object' && value !== null ? (value as Payload) : {};

export const always = (
  kind: 'started' | 'working' | 'alive' | 'finished' | 'interrupted' | 'ended',
): Hook => ({
  read: () => ({ kind }),
});

export function hookOf({ hooks }: Harness, payload: Payload): Hook | undefined {
  const name = String(textOf(payload.hook_event_name));
  return Object.hasOwn(hooks, name) ? hooks[name] : undefined;
}

export function eventOf(harness: Harness, payload: Payload): HookEvent | undefined {
  const origin = harness.origin(payload);
  if (!origin?.session) return undefined;
  const eventDetails = hookOf(harness, payload)?.read(payload);
  return eventDetails && { ...eventDetails, ...origin, session: origin.session };
}
