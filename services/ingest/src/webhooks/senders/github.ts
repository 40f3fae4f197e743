import type { Report } from '@agent-center/contracts';
import { digest, fitKey, fitPost, recordOf, textOf, timeOf } from '../fit.ts';

type Fields = Record<string, unknown>;

/** What an event means for its card, and when it came to be so. */
type Meaning = { report: Report; at: string | undefined } | undefined;

const repositoryOf = (payload: Fields): string => textOf(recordOf(payload.repository).full_name);
const resolve = (key: string): Report => ({ kind: 'resolve', group_key: fitKey(key) });

const RED = new Map([
  ['failure', 'failed'],
  ['timed_out', 'timed out'],
  ['startup_failure', 'could not start'],
  ['action_required', 'needs approval'],
]);

function workflowRun(payload: Fields): Meaning {
  if (payload.action !== 'completed') return undefined;
  const run = recordOf(payload.workflow_run);
  const repository = repositoryOf(payload);
  // A fork has a "main" of its own, whose success says nothing of ours.
  const head = textOf(recordOf(run.head_repository).full_name) || repository;
  const branch = (head === repository ? '' : `${head}:`) + textOf(run.head_branch);
  const group_key = `github/${repository}/workflow/${textOf(run.workflow_id) || textOf(run.name)}/${branch}`;

  // Runs rank by when they began, since an older commit's may end last. Attempts share that second.
  const began = timeOf(run.created_at);
  const attempt = Math.min(Math.abs(Number(textOf(run.run_attempt))) || 1, 999);
  const at = began && timeOf(new Date(Date.parse(began) + attempt).toISOString());
  if (run.conclusion === 'success') return { report: resolve(group_key), at };
  const outcome = RED.get(textOf(run.conclusion));
  if (!outcome) return undefined;

  const isMain = branch === (textOf(recordOf(payload.repository).default_branch) || branch);
  const post = fitPost({
    type: 'workflow.failed',
    // Work in progress fails all day, and a branch that is deleted never goes green.
    category: isMain ? 'attention' : 'activity',
    priority: isMain ? 'high' : 'normal',
    title: `${textOf(run.name) || 'A workflow'} ${outcome} on ${branch} in ${repository}`,
    body: textOf(run.display_title),
    group_key,
    app: 'github',
    links: [run.html_url],
    tags: [repository],
    metadata: { repository, branch, commit: textOf(run.head_sha), run_id: textOf(run.id), attempt },
  });
  return { report: { kind: 'fire', post }, at };
}

/** What a pull request and an issue have in common. */
function thread(payload: Fields, item: Fields, noun: 'pr' | 'issue', asks: boolean): Meaning {
  const [repository, number, action] = [repositoryOf(payload), textOf(item.number), textOf(payload.action)];
  const group_key = `github/${repository}/${noun}/${number}`;
  const at = timeOf(item.updated_at);
  if (['closed', 'deleted', 'transferred'].includes(action)) return { report: resolve(group_key), at };

  const news = ['opened', 'reopened', 'ready_for_review', 'review_requested', 'converted_to_draft'];
  // Nothing would ever resolve the card of one that is closed already.
  if (!news.includes(action) || item.state === 'closed') return undefined;
  const post = fitPost({
    type: `${noun}.${action}`,
    category: asks ? 'attention' : 'activity',
    priority: 'normal',
    title: `${repository}#${number}: ${textOf(item.title)}`,
    body: textOf(item.body),
    group_key,
    app: 'github',
    links: [item.html_url],
    tags: [repository, ...[item.labels].flat().map((label) => textOf(recordOf(label).name))],
    metadata: { repository, number, author: textOf(recordOf(item.user).login) },
  });
  return { report: { kind: 'fire', post }, at };
}

function pullRequest(payload: Fields): Meaning {
  const pull = recordOf(payload.pull_request);
  // From its state too, since "opened" and "review_requested" are sent together and arrive in any order.
  const hasReviewers = [pull.requested_reviewers, pull.requested_teams].flat().some(Boolean);
  const wantsReview = hasReviewers || payload.action === 'review_requested';
  return thread(payload, pull, 'pr', wantsReview && !pull.draft);
}

const EVENTS = new Map<string, (payload: Fields) => Meaning>([
  ['workflow_run', workflowRun],
  ['pull_request', pullRequest],
  ['issues', (payload) => thread(payload, recordOf(payload.issue), 'issue', false)],
]);

export const isFollowed = (event: string): boolean => EVENTS.has(event);

/** `delivery` is the same each time that GitHub sends one event again. */
export function reportsOfGithub(event: string, delivery: string, payload: unknown): Report[] {
  const meaning = EVENTS.get(event)?.(recordOf(payload));
  if (!meaning) return [];
  const id = digest('github', delivery);
  return [{ ...meaning.report, idempotency_key: id, stamp: meaning.at ? { at: meaning.at, id } : undefined }];
}
