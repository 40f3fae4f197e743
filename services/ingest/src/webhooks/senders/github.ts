import { isRecord, type Report } from '@agent-center/contracts';
import { digest, normalizeGroupKey, normalizePost } from '../normalize-post.ts';
import { latestOf, recordOf, textOf, timeOf } from '../payload-values.ts';

type Fields = Record<string, unknown>;

/**
 * The fire or resolve that an event causes, with its event time. It is undefined for an event that we ignore.
 */
type TimedReport = { report: Report; at: string | undefined } | undefined;

const repositoryOf = (payload: Fields): string => textOf(recordOf(payload.repository).full_name);
const resolve = (key: string): Report => ({ kind: 'resolve', group_key: normalizeGroupKey(key) });
const shifted = (time: string | undefined, ms: number): string | undefined =>
  time && timeOf(new Date(Date.parse(time) + ms).toISOString());

/**
 * GitHub's times are whole seconds, and a request for a review often shares one with another event, as when a
 * reviewer is replaced or code owners are asked. The request must count as the later.
 */
const beforeAnyRequest = (time: string | undefined): string | undefined => shifted(time, -1);

const FAILURE_TEXT = new Map([
  ['failure', 'failed'],
  ['timed_out', 'timed out'],
  ['startup_failure', 'could not start'],
  ['action_required', 'needs approval'],
]);

function workflowRun(payload: Fields): TimedReport {
  if (payload.action !== 'completed') return undefined;
  const run = recordOf(payload.workflow_run);
  const repository = repositoryOf(payload);
  // A fork's branch gets the fork's name as a prefix, so that a success on its "main" cannot resolve ours.
  const head = textOf(recordOf(run.head_repository).full_name) || repository;
  const branch = (head === repository ? '' : `${head}:`) + textOf(run.head_branch);
  const group_key = `github/${repository}/workflow/${textOf(run.workflow_id) || textOf(run.name)}/${branch}`;

  // Runs are ordered by when they began, because the run of an older commit may finish last. All attempts of
  // a run have the same start, so the attempt number is added as milliseconds.
  const attempt = Math.min(Math.abs(Number(textOf(run.run_attempt))) || 1, 999);
  const at = shifted(timeOf(run.created_at), attempt);
  if (run.conclusion === 'success') return { report: resolve(group_key), at };
  const outcome = FAILURE_TEXT.get(textOf(run.conclusion));
  if (!outcome) return undefined;

  const isDefaultBranch = branch === (textOf(recordOf(payload.repository).default_branch) || branch);
  const post = normalizePost({
    type: 'workflow.failed',
    // A failure on another branch is only activity. Such failures are routine, and a branch that is deleted
    // never has the success that would resolve its card.
    category: isDefaultBranch ? 'attention' : 'activity',
    priority: isDefaultBranch ? 'high' : 'normal',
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

type Noun = 'pr' | 'issue';

const keyOf = (payload: Fields, item: Fields, noun: Noun): string =>
  `github/${repositoryOf(payload)}/${noun}/${textOf(item.number)}`;

/** An item that is already closed fires no card, because no later event would resolve it. */
function fireItem(payload: Fields, item: Fields, noun: Noun, needsAttention: boolean): TimedReport {
  if (item.state === 'closed') return undefined;
  const [repository, number] = [repositoryOf(payload), textOf(item.number)];
  const post = normalizePost({
    type: `${noun}.${textOf(payload.action)}`,
    category: needsAttention ? 'attention' : 'activity',
    priority: 'normal',
    title: `${repository}#${number}: ${textOf(item.title)}`,
    body: textOf(item.body),
    group_key: keyOf(payload, item, noun),
    app: 'github',
    links: [item.html_url],
    tags: [repository, ...[item.labels].flat().map((label) => textOf(recordOf(label).name))],
    metadata: { repository, number, author: textOf(recordOf(item.user).login) },
  });
  const at = timeOf(item.updated_at);
  // Bots close and reopen within a second, and the reopening must not count as the earlier.
  const keepsItsTime = needsAttention || payload.action === 'reopened';
  return { report: { kind: 'fire', post }, at: keepsItsTime ? at : beforeAnyRequest(at) };
}

/** Handles the actions that pull requests and issues have in common. */
function issueOrPullRequest(payload: Fields, item: Fields, noun: Noun, needsAttention: boolean): TimedReport {
  const action = textOf(payload.action);
  if (['closed', 'deleted', 'transferred'].includes(action))
    return { report: resolve(keyOf(payload, item, noun)), at: timeOf(item.updated_at) };
  const firingActions = ['opened', 'reopened', 'ready_for_review', 'review_requested', 'converted_to_draft'];
  return firingActions.includes(action) ? fireItem(payload, item, noun, needsAttention) : undefined;
}

/** The people and teams whose review is still wanted. */
const reviewersOf = (pull: Fields): Fields[] =>
  [pull.requested_reviewers, pull.requested_teams].flat().filter(isRecord);

function pullRequest(payload: Fields): TimedReport {
  const pull = recordOf(payload.pull_request);
  const hasReviewers = reviewersOf(pull).length > 0;
  if (payload.action === 'review_request_removed') {
    if (hasReviewers || pull.draft) return undefined;
    return { report: resolve(keyOf(payload, pull, 'pr')), at: beforeAnyRequest(timeOf(pull.updated_at)) };
  }
  // Look at the reviewers as well as the action, because GitHub sends "opened" and "review_requested"
  // together, and either may arrive last.
  const wantsReview = hasReviewers || payload.action === 'review_requested';
  return issueOrPullRequest(payload, pull, 'pr', wantsReview && !pull.draft);
}

/** A review that only comments decides nothing. GitHub also sends one for each reply in a thread. */
const VERDICTS = ['approved', 'changes_requested'];

function pullRequestReview(payload: Fields): TimedReport {
  const [pull, review] = [recordOf(payload.pull_request), recordOf(payload.review)];
  if (pull.draft) return undefined;
  // The verdict that ended the ask is withdrawn, and GitHub does not request another review by itself.
  if (payload.action === 'dismissed') return fireItem(payload, pull, 'pr', true);
  if (payload.action !== 'submitted' || !VERDICTS.includes(textOf(review.state).toLowerCase()))
    return undefined;

  const reviewer = textOf(recordOf(review.user).login);
  if (reviewersOf(pull).some(({ login }) => login !== reviewer)) return undefined;
  const at = beforeAnyRequest(latestOf(review.submitted_at, pull.updated_at));
  return { report: resolve(keyOf(payload, pull, 'pr')), at };
}

const EVENTS = new Map<string, (payload: Fields) => TimedReport>([
  ['workflow_run', workflowRun],
  ['pull_request', pullRequest],
  ['pull_request_review', pullRequestReview],
  ['issues', (payload) => issueOrPullRequest(payload, recordOf(payload.issue), 'issue', false)],
]);

export const isSupportedEvent = (event: string): boolean => EVENTS.has(event);

/** GitHub keeps the `delivery` id when it sends an event again, so a repeat is recognised by it. */
export function reportsOfGithub(event: string, delivery: string, payload: unknown): Report[] {
  const timed = EVENTS.get(event)?.(recordOf(payload));
  if (!timed) return [];
  const id = digest('github', delivery);
  const stamp = timed.at ? { at: timed.at, id } : undefined;
  // A late fire counts only if it has a key. That suits a failed run, but not an item's earlier state, so an
  // item's repeats are recognised by their event time alone.
  const needsKey = !stamp || event === 'workflow_run';
  return [{ ...timed.report, idempotency_key: needsKey ? id : undefined, stamp }];
}
