import { isRecord, postFields, type Report } from '@agent-center/contracts';
import { digest, type PostDraft, normalizeGroupKey, normalizePost } from '../normalize-post.ts';
import { recordOf, textOf, timeOf } from '../payload-values.ts';

export interface CloudEvent {
  id: string;
  source: string;
  type: string;
  subject?: unknown;
  time?: unknown;
  data?: unknown;
}

const FAILED = /^(failed|failure|error|errored|firing)$/;
const SUCCEEDED = /^(succeeded|success|successful|passed)$/;
const RESOLVED = /^(resolved|closed|recovered|cleared)$/;
const VERSION = /^(v\d+\w*|\d+)$/;

/**
 * Splits "dev.tekton.event.taskrun.failed.v1" into the topic "dev.tekton.event.taskrun" and the verb
 * "failed".
 */
function parseType(type: string): { topic: string; verb: string } {
  const words = type.toLowerCase().split('.');
  const end = words.findLastIndex((word) => !VERSION.test(word));
  return { topic: words.slice(0, Math.max(1, end)).join('.'), verb: words[end] ?? '' };
}

function draftOf({ source, type, subject, data }: CloudEvent, failed: boolean): Omit<PostDraft, 'group_key'> {
  const fields = recordOf(data);
  return {
    type,
    category:
      postFields.category.safeParse(fields.category ?? null).data ?? (failed ? 'attention' : 'activity'),
    priority: postFields.priority.safeParse(fields.priority).data ?? 'normal',
    title: textOf(fields.title) || `${type}: ${textOf(subject) || source}`,
    body: textOf(fields.body) || textOf(fields.message) || textOf(data),
    run_id: textOf(fields.run_id).trim(),
    blocked_on: fields.blocked_on,
    app: textOf(fields.source_app) || 'cloudevents',
    links: [fields.source_link, fields.url, source],
    tags: [fields.tags].flat().map(textOf),
    metadata: { source, subject, data: isRecord(data) || Array.isArray(data) ? data : undefined },
  };
}

/** Whether a field goes into a key. In a list of events, an event's attributes are at depth 2 and its data's at 3. */
export function isKeyOfEvent(field: string | undefined, depth: number): boolean {
  return depth === 2
    ? ['id', 'source', 'subject'].includes(field ?? '')
    : depth === 3 && (field === 'group_key' || field === 'run_id');
}

/**
 * Events about one subject share a card. The verb of the event's type decides whether it fires or resolves.
 */
export function reportsOfCloudEvent(event: CloudEvent): Report[] {
  const { topic, verb } = parseType(event.type);
  const subjectKey = [event.source, textOf(event.subject), topic].filter(Boolean).join(' ');
  const group_key = textOf(recordOf(event.data).group_key) || `cloudevents/${subjectKey}`;
  const id = digest('cloudevents', event.source, event.id);
  const at = timeOf(event.time);
  const deduplication = { idempotency_key: id, stamp: at ? { at, id } : undefined };

  const resolve: Report = { kind: 'resolve', group_key: normalizeGroupKey(group_key), ...deduplication };
  if (RESOLVED.test(verb)) return [resolve];
  const draft = draftOf(event, FAILED.test(verb));
  if (!SUCCEEDED.test(verb))
    return [{ kind: 'fire', post: normalizePost({ ...draft, group_key }), ...deduplication }];
  // A success resolves the card of an earlier failure, and also fires a card of its own.
  const post = normalizePost({ ...draft, group_key: `${group_key} ${verb}` });
  return [resolve, { kind: 'fire', post, idempotency_key: `${id}-${verb}` }];
}
