import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** A setting as the server would read it: trimmed, and unset if empty. */
export function setting(name: string): string | undefined {
  return process.env[name]?.trim() || undefined;
}

/** A user id with no account, such as OpenShift assigns, may have no home. Container runtimes then use "/". */
function userHome(): string {
  try {
    return homedir();
  } catch {
    return '/';
  }
}

/** Also expands `~`, because no shell does that for a path from a configuration file. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, userHome()));
}

/** The folder that holds the profiles and the embedded server's data. */
export function homeFolder(): string {
  return absolutePath(setting('AGENT_CENTER_HOME') ?? '~/.agent-center');
}
