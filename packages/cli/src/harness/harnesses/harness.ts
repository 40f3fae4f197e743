import type { HarnessId } from '@agent-center/contracts/clients';

/** What a person is wanted for. It never holds a command or a file's content, where secrets lurk. */
export interface Wait {
  for: 'permission' | 'answer';
  /** The tool, or the question. */
  subject?: string;
  detail?: string;
}

export interface Failure {
  error?: string;
  detail?: string;
}

export type Happening =
  /** The model has a fresh context. */
  | { kind: 'started' }
  | { kind: 'prompted' }
  /** A person may be wanted, unless something else answers first. */
  | { kind: 'pending'; wait: Wait }
  /** What was pending has gone unanswered. */
  | { kind: 'overdue' }
  | { kind: 'waiting'; wait: Wait }
  /** A tool has run, or the turn has ended as turns do. */
  | { kind: 'working' }
  | ({ kind: 'failed' } & Failure)
  /** `failure` is what ended it, which may have been reported already. */
  | { kind: 'ended'; failure?: Failure };

export interface Origin {
  session?: string;
  folder?: string;
  /** A subagent. Each waits on its own, while the others work. */
  actor?: string;
}

export type HookEvent = Happening & Origin & { session: string };

/** JSON from another program, of which nothing is certain. */
export type Payload = Record<string, unknown>;

export interface Hook {
  matcher?: string;
  read: (payload: Payload) => Happening | undefined;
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
  /** The key that holds its MCP servers, and what a stdio entry needs besides its command. */
  servers: string;
  serverFields?: object;
  /** What the hooks' file needs at its top. */
  hookFileFields?: Record<string, unknown>;
  /** The item for an event's list. */
  hookEntry: (command: string, matcher?: string) => object;
  /** By the event's name. */
  hooks: Record<string, Hook>;
  /** Undefined if another program sent it. */
  origin: (payload: Payload) => Origin | undefined;
  /** The output that adds `text` to the model's context. */
  context: (text: string, eventName: string) => object;
  /** For a harness that would cut a surface of the usual size. */
  surfaceChars?: number;
  /** What is left for the person to do. */
  nextSteps: string;
}

export const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' && value.trim()) || undefined;

export const fieldsOf = (value: unknown): Payload =>
  typeof value === 'object' && value !== null ? (value as Payload) : {};

export const always = (kind: 'started' | 'prompted' | 'working' | 'ended'): Hook => ({
  read: () => ({ kind }),
});

export function eventOf(harness: Harness, payload: Payload): HookEvent | undefined {
  const name = String(textOf(payload.hook_event_name));
  const origin = harness.origin(payload);
  if (!origin?.session || !Object.hasOwn(harness.hooks, name)) return undefined;
  const happening = harness.hooks[name]?.read(payload);
  return happening && { ...happening, ...origin, session: origin.session };
}
