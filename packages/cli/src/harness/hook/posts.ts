import { hostname } from 'node:os';
import { basename } from 'node:path';
import type { NewPost } from '@agent-center/client';
import { redact } from '@agent-center/client/internal';
import { CLIENTS, type HarnessId } from '@agent-center/contracts/clients';
import { withoutTerminalCodes } from '@agent-center/contracts/terminal-codes';
import { cut, oneLine } from '../../common/output.ts';
import type { Failure, HookEvent, Wait } from '../harnesses/harness.ts';
import { digest } from './session.ts';

/** Escapes text from a model or a provider, which the card's body would otherwise render as Markdown. */
const plain = (text: string, max: number): string => cut(text, max).replace(/[\\`*_~[\]<>#|&]/g, '\\$&');

/** This comes before the text is cut or escaped, since either could leave a secret unrecognisable. */
const withoutSecrets = (text: string): string => redact(withoutTerminalCodes(text));

const projectOf = ({ folder }: HookEvent): string => cut(basename(folder ?? '') || hostname(), 60);

function postOf(harness: HarnessId, event: HookEvent, summary: string, detail?: string): NewPost {
  const folder = event.folder ? ` in ${plain(event.folder, 300)}` : '';
  // Asks in the very same words are shown as one row. Sessions can share a folder and a host name, as
  // containers from one image do, so only the session's id keeps their decisions apart.
  const place = `The session ${plain(event.session, 200)} is${folder} on ${plain(hostname(), 100)}.`;
  return {
    type: 'input.needed',
    title: cut(oneLine(`${projectOf(event)}: ${CLIENTS[harness].name} ${withoutSecrets(summary)}`), 300),
    body: detail ? `${plain(withoutSecrets(detail), 1000)}\n\n${place}` : place,
    source_app: harness,
    metadata: { session_id: cut(event.session, 200) },
  };
}

/** Each wait has a group of its own, so that a resolve that is held up cannot close a later ask. */
export const askGroup = (harness: HarnessId, ask: string): string => `${harness}/ask/${ask}`;

function contentOf({ for: wanted, subject }: Wait): string {
  if (wanted === 'answer') return subject ? `asks: ${subject}` : 'has a question';
  return subject ? `needs permission to use ${subject}` : 'needs permission';
}

export function askPost(harness: HarnessId, event: HookEvent, wait: Wait): NewPost {
  return { ...postOf(harness, event, contentOf(wait), wait.detail), category: 'attention' };
}

/** Failures are grouped by folder, so that a scheduled run that keeps failing makes one card with a count. */
export function failurePost(harness: HarnessId, event: HookEvent, { error, detail }: Failure): NewPost {
  const cause = error && error !== 'unknown' ? ` (${withoutSecrets(error).replaceAll('_', ' ')})` : '';
  return {
    ...postOf(harness, event, `stopped on an error${cause}`, detail),
    type: 'run.failed',
    priority: 'high',
    group_key: `${harness}/failure/${digest(`${hostname()} ${event.folder}`)}`,
  };
}
