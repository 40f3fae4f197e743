import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { UserError } from '@agent-center/runtime/user-error';

/** Where a server that is bound to `host` answers from its own machine. */
export function localUrl(host: string, port: number | string): string {
  const reachable = { '0.0.0.0': '127.0.0.1', '::': '::1' }[host] ?? host;
  return `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
}

/** A setting as the server would read it: trimmed, and unset if empty. */
export function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** An address as it was typed, in one spelling. `source` says where it was typed. */
export function serverAddress(typed: string, source: string): string {
  const url = /^\s*https?:\/\//i.test(typed) && URL.canParse(typed) ? new URL(typed) : undefined;
  if (!url)
    throw new UserError(`"${typed}" in ${source} is not a server's address, such as http://127.0.0.1:8765.`);
  if (url.username || url.password)
    throw new UserError(`Take the user name and password out of the address in ${source}.`);
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** No shell expands the `~` in a path that comes from a configuration file. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir()));
}

/** Holds the profiles, and the embedded server's data. */
export function homeFolder(): string {
  return absolutePath(setting('AGENT_CENTER_HOME') ?? '~/.agent-center');
}
