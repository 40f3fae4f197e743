import { type Report, type EventTime, plainText } from '@agent-center/contracts';
import type { V1Job, V1JobCondition } from '@kubernetes/client-node';

export interface JobReport {
  namespace: string;
  report: Report & { stamp: EventTime };
}

export function endOf({ status }: V1Job): V1JobCondition | undefined {
  return status?.conditions?.find(
    ({ type, status }) => (type === 'Failed' || type === 'Complete') && status === 'True',
  );
}

/** Its CronJob, or else the Job itself. */
export function ownerOf({ metadata = {} }: V1Job): { kind: string; name: string } {
  return (
    metadata.ownerReferences?.find(({ kind }) => kind === 'CronJob') ?? {
      kind: 'Job',
      name: metadata.name ?? '',
    }
  );
}

/** A Job that is made again under the same name is another run. */
export const runIdOf = ({ metadata = {} }: V1Job): string => `${metadata.name}-${metadata.uid?.slice(0, 8)}`;

/**
 * Turns a failed Job into a fire and a completed one into a resolve, and returns undefined for one that is
 * still running. The Jobs of one CronJob share a card. `scrub` comes before the message is cut, since half of a
 * secret would not be recognised.
 */
export function reportOfJob(job: V1Job, scrub = (message: string): string => message): JobReport | undefined {
  const { metadata = {}, status } = job;
  const { namespace = '', name = '', uid = '', creationTimestamp } = metadata;
  const end = endOf(job);
  const endedAt = end?.lastTransitionTime ?? creationTimestamp;
  if (!end || !endedAt) return undefined;

  const owner = ownerOf(job);
  const group_key = `${owner.kind.toLowerCase()}/${owner.name}`;
  // `endedAt` is a Date when the Job comes from a list, and a string when it comes from a watch.
  const eventTime = { at: new Date(endedAt).toISOString(), id: uid };
  if (end.type === 'Complete') return { namespace, report: { kind: 'resolve', group_key, stamp: eventTime } };

  const reason = plainText(end.reason?.slice(0, 100) || 'no reason given');
  const message = plainText(scrub(end.message ?? '').slice(0, 2000));
  const post = {
    type: 'job.failed',
    category: 'attention' as const,
    priority: 'high' as const,
    group_key,
    run_id: runIdOf(job),
    title: `${owner.kind} ${owner.name} failed: ${reason}`,
    body: `${message}\n\n\`kubectl -n ${namespace} logs job/${name}\``.trim(),
    source: { app: 'kubernetes' },
    metadata: { namespace, job: name, reason, failed_pods: status?.failed ?? 0, ended_at: eventTime.at },
  };
  return { namespace, report: { kind: 'fire', post, stamp: eventTime } };
}
