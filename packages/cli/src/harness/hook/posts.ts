import { hostname } from 'node:os';
import type { NewPost } from '@agent-center/client';
import { CLIENTS, type HarnessId } from '@agent-center/contracts/clients';
import { cut, oneLine, shortDuration } from '../../common/output.ts';
import type { Failure, HookEvent, Wait } from '../harnesses/harness.ts';
import type { SessionRun } from '../run/session-run.ts';
import { shortHash } from './short-hash.ts';
import { projectOf, runIdOf, stoppedOn, windowOf, withoutSecrets } from './wording.ts';

/** Escapes text from a model or a provider, which the card's body would otherwise render as Markdown. */
const plain = (text: string, max: number): string => cut(text, max).replace(/[\\`*_~[\]<>#|&]/g, '\\$&');

function postOf(harness: HarnessId, event: HookEvent, summary: string, detail?: string): NewPost {
  const folder = event.folder ? ` in ${plain(event.folder, 300)}` : '';
  // Asks in the very same words are shown as one row. Sessions can share a folder and a host name, as
  // containers from one image do, so only the session's id keeps their decisions apart.
  const place = `The session ${plain(event.session, 200)} is${folder} on ${plain(hostname(), 100)}.`;
  return {
    type: 'input.needed',
    title: cut(
      oneLine(`${projectOf(event.folder)}: ${CLIENTS[harness].name} ${withoutSecrets(summary)}`),
      300,
    ),
    body: detail ? `${plain(withoutSecrets(detail), 1000)}\n\n${place}` : place,
    source_app: harness,
    run_id: event.isRunless ? undefined : runIdOf(event),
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
export function failurePost(harness: HarnessId, event: HookEvent, failure: Failure): NewPost {
  return {
    ...postOf(harness, event, stoppedOn(failure), failure.detail),
    type: 'run.failed',
    priority: 'high',
    group_key: `${harness}/failure/${shortHash(`${hostname()} ${event.folder}`)}`,
  };
}

/** It is not urgent, which would reach every teammate's device and whoever is on call. */
export function yourTurnPost(harness: HarnessId, event: HookEvent, run: SessionRun): NewPost {
  const outcome = run.state === 'failed' ? 'stopped on an error' : 'finished';
  const summary = `${outcome} after ${shortDuration(run.turnMs ?? 0)}. Your turn`;
  return {
    ...postOf(harness, { ...event, folder: run.folder }, summary, run.task),
    title: oneLine(`${windowOf(run.folder, event)}: ${CLIENTS[harness].name} ${summary}`),
    type: 'turn.ended',
    category: 'attention',
    priority: 'high',
  };
}

/** Adds where the session's terminal is, so that a ping says which window to go to. */
export function withTerminal(post: NewPost, terminal: string | undefined): NewPost {
  return terminal ? { ...post, body: `${post.body} Its terminal: ${plain(terminal, 200)}.` } : post;
}
