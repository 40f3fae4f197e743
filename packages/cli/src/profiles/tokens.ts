import { readFileSync } from 'node:fs';
import { tokenIn } from '@agent-center/client/internal';
import { UserError } from '@agent-center/runtime/user-error';

/** An agent posts, and a viewer reads and triages. Neither's token does the other's job. */
export type Role = 'agent' | 'viewer';

/** Any token without the viewer prefix is taken for an agent's, such as a pod's ServiceAccount token. */
export const roleOf = (token: string): Role => (token.startsWith('anv_') ? 'viewer' : 'agent');

/** Strips white space, quotes and "Bearer" from a pasted token. An error names `source`, and never quotes the token. */
export function parseToken(pasted: string, source: string): string {
  const token = tokenIn(pasted);
  if (token) return token;
  throw new UserError(`${source} must hold one token and nothing else.`);
}

export function readTokenFile(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new UserError(`The token file ${path} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  return parseToken(text, `The token file ${path}`);
}
