import { hostname } from 'node:os';
import { basename } from 'node:path';
import { redact } from '@agent-center/client/internal';
import { withoutTerminalCodes } from '@agent-center/contracts/terminal-codes';
import { cut } from '../../common/output.ts';
import type { Failure, SessionOrigin } from '../harnesses/harness.ts';
import { shortHash } from './short-hash.ts';

/** This comes before the text is cut or escaped, since either could leave a secret unrecognisable. */
export const withoutSecrets = (text: string): string => redact(withoutTerminalCodes(text));

export const projectOf = (folder: string | undefined): string =>
  cut(basename(folder ?? '') || hostname(), 60);

/** The tag tells two windows apart, even with the same folder and the same words. */
export const windowOf = (folder: string | undefined, { session }: SessionOrigin): string =>
  `${projectOf(folder)} #${shortHash(session).slice(0, 4)}`;

/** The harness's own id, which also resumes the session. */
export const runIdOf = ({ session }: SessionOrigin): string => cut(session, 200);

export function stoppedOn({ error }: Failure): string {
  const cause = error && error !== 'unknown' ? ` (${withoutSecrets(error).replaceAll('_', ' ')})` : '';
  return `stopped on an error${cause}`;
}
