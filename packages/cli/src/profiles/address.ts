import { unquoted } from '@agent-center/client/internal';
import { UserError } from '@agent-center/runtime/user-error';

/** Checks and normalises a server's address. An error names `source` as the place where it was given. */
export function serverAddress(typed: string, source: string): string {
  const address = unquoted(typed);
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url)
    throw new UserError(`"${typed}" in ${source} is not a server's address, such as http://127.0.0.1:8765.`);
  if (url.username || url.password)
    throw new UserError(`Take the user name and password out of the address in ${source}.`);
  return url.origin + url.pathname.replace(/\/+$/, '');
}
