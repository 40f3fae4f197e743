import { type Launch, SERVER_NAME } from '@agent-center/contracts/clients';
import type { Config } from '../config/config.ts';
import type { Path } from '../config/format.ts';
import { fieldsOf } from '../harnesses/harness.ts';
import { isOurHook } from './command-lines.ts';
import type { Scope } from './scope.ts';

/**
 * The fields that say how to reach a server, which install replaces. Any other, such as a timeout, is the user's
 * and stays.
 */
const TRANSPORT = /^(type|transport|command|args|url|httpUrl|\w*headers|bearer_token\w*)$/;

export interface FoundHook {
  event: string;
  path: Path;
  command: string;
  matcher: unknown;
}

export const serverPath = ({ harness }: Scope): Path => [harness.servers, SERVER_NAME];

function omitting(value: unknown, names: RegExp): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fieldsOf(value)).filter(([name]) => !names.test(name)));
}

export function putServer(config: Config, scope: Scope, { env: ours, ...launch }: Launch): void {
  const path = serverPath(scope);
  const { env: before, ...userFields } = omitting(config.get(path), TRANSPORT);
  const env = { ...omitting(before, /^AGENT_CENTER_/), ...ours };
  const entry = {
    ...scope.harness.serverFields,
    ...launch,
    ...userFields,
    ...(Object.keys(env).length > 0 && { env }),
  };
  if (config.holds(path, entry)) return;
  config.remove(path);
  config.add(path, entry);
}

const itemsOf = (value: unknown): [number, unknown][] => (Array.isArray(value) ? [...value.entries()] : []);

/** Finds our hooks, whether they are directly in an event's list or in a group that has a matcher. */
export function findHooks(config: Config, scope: Scope): FoundHook[] {
  return Object.entries(fieldsOf(config.get(['hooks']))).flatMap(([event, list]) =>
    itemsOf(list).flatMap(([index, item]) => {
      const { hooks, matcher } = fieldsOf(item);
      const path = ['hooks', event, index];
      const paths = [path, ...itemsOf(hooks).map(([inner]) => [...path, 'hooks', inner])];
      return paths
        .map((each) => ({ event, path: each, command: config.get([...each, 'command']) as string, matcher }))
        .filter(({ command }) => isOurHook(command, scope));
    }),
  );
}

export function removeHooks(config: Config, hooks: FoundHook[]): void {
  // Remove the last one first, so that the indexes in the other paths stay valid.
  for (const { path } of hooks.toReversed()) {
    const isAloneInGroup = path.length > 3 && itemsOf(config.get(path.slice(0, -1))).length === 1;
    config.remove(isAloneInGroup ? path.slice(0, 3) : path);
  }
}

/** Installs the hooks. One that is already correct keeps its place, and any timeout that the user chose. */
export function putHooks(config: Config, scope: Scope, command: string): void {
  const { hooks, hookEntry, hookFileFields = {} } = scope.harness;
  const right = new Set<string>();
  const wrong = findHooks(config, scope).filter((found) => {
    const isRight = found.command === command && Object.hasOwn(hooks, found.event) && !right.has(found.event);
    if (!isRight || (found.matcher || undefined) !== hooks[found.event]?.matcher) return true;
    right.add(found.event);
    return false;
  });
  removeHooks(config, wrong);

  for (const [field, value] of Object.entries(hookFileFields))
    if (config.get([field]) === undefined) config.add([field], value);
  for (const [event, { matcher }] of Object.entries(hooks)) {
    const path = ['hooks', event];
    if (!right.has(event))
      config.add([...path, itemsOf(config.get(path)).length], hookEntry(command, matcher));
  }
}
