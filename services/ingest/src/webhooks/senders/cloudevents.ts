import { isRecord, postFields, type Report } from '@agent-center/contracts';
import { digest, type Draft, fitKey, fitPost, recordOf, textOf, timeOf } from '../fit.ts';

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
const OVER = /^(resolved|closed|recovered|cleared)$/;
const VERSION = /^(v\d+\w*|\d+)$/;

/** "dev.tekton.event.taskrun.failed.v1" is about "dev.tekton.event.taskrun", which "failed". */
function parseType(type: string): { topic: string; verb: string } {
  const words = type.toLowerCase().split('.');
  const end = words.findLastIndex((word) => !VERSION.test(word));
  return { topic: words.slice(0, Math.max(1, end)).join('.'), verb: words[end] ?? '' };
}

function draftOf({ source, type, subject, data }: CloudEvent, failed: boolean): Omit<Draft, 'group_key'> {
  const fields = recordOf(data);
  return {
    type,
    category:
      postFields.category.safeParse(fields.category ?? null).data ?? (failed ? 'attention' : 'activity'),
    priority: postFields.priority.safeParse(fields.priority).data ?? 'normal',
    title: textOf(fields.title) || `${type}: ${textOf(subject) || source}`,
    body: textOf(fields.body) || textOf(fields.message) || textOf(data),
    app: textOf(fields.source_app) || 'cloudevents',
    links: [fields.source_link, fields.url, source],
    tags: [fields.tags].flat().map(textOf),
    metadata: { source, subject, data: isRecord(data) || Array.isArray(data) ? data : undefined },
  };
}

/** Events about one subject share a card, and the last word of the type says what becomes of it. */
export function reportsOfCloudEvent(event: CloudEvent): Report[] {
  const { topic, verb } = parseType(event.type);
  const about = [event.source, textOf(event.subject), topic].filter(Boolean).join(' ');
  const group_key = textOf(recordOf(event.data).group_key) || `cloudevents/${about}`;
  const id = digest('cloudevents', event.source, event.id);
  const at = timeOf(event.time);
  const once = { idempotency_key: id, stamp: at ? { at, id } : undefined };

  const resolve: Report = { kind: 'resolve', group_key: fitKey(group_key), ...once };
  if (OVER.test(verb)) return [resolve];
  const draft = draftOf(event, FAILED.test(verb));
  if (!SUCCEEDED.test(verb)) return [{ kind: 'fire', post: fitPost({ ...draft, group_key }), ...once }];
  // A success ends a failure, and is also news of its own.
  const post = fitPost({ ...draft, group_key: `${group_key} ${verb}` });
  return [resolve, { kind: 'fire', post, idempotency_key: `${id}-${verb}` }];
}
