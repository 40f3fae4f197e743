import { readFileSync } from 'node:fs';
import { UserError } from '@agent-center/runtime/user-error';

/** An agent posts, and a viewer reads and triages. Neither's token does the other's job. */
export type Role = 'agent' | 'viewer';

/** Whatever is not a viewer's is an agent's, such as a pod's ServiceAccount token. */
export const roleOf = (token: string): Role => (token.startsWith('anv_') ? 'viewer' : 'agent');

/** A token as it was pasted or saved. `source` says where; the message never quotes the token. */
export function tidyToken(pasted: string, source: string): string {
  const token = pasted.trim().replace(/^bearer\s+/i, '');
  if (/^[!-~]+$/.test(token)) return token;
  throw new UserError(`${source} must hold one token and nothing else.`);
}

export function readTokenFile(path: string): string {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new UserError(`The token file ${path} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  return tidyToken(text, `The token file ${path}`);
}
