import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import { check, fields, MAX_WEBHOOK_EVENTS } from '@agent-center/contracts';
import { invalid, mapInTurns, Problem } from '@agent-center/runtime';
import { z } from 'zod';
import { textOf } from './payload-values.ts';
import { parseJson } from './parse-json.ts';
import type { CloudEvent } from './senders/cloudevents.ts';

const RequiredAttribute = z.preprocess((value) => textOf(value) || undefined, z.string());
const OptionalAttribute = z.unknown().optional();

const SentEvent = fields({
  id: RequiredAttribute,
  source: RequiredAttribute,
  type: RequiredAttribute,
  subject: OptionalAttribute,
  time: OptionalAttribute,
  datacontenttype: OptionalAttribute,
  data: OptionalAttribute,
  data_base64: OptionalAttribute,
});

/**
 * Returns text or parsed JSON, and undefined for other data, which a card cannot show. The specification
 * treats data with no content type as JSON.
 */
function dataOf(text: string, contentType: string): unknown {
  if (/^\s*text\//i.test(contentType) && !/json/i.test(contentType)) return text;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function eventOf(sent: unknown, at = ''): CloudEvent {
  const checked = check(SentEvent, sent, 'event');
  if (checked.errors) throw invalid(checked.errors.map(({ loc, msg }) => ({ loc: at + loc, msg })));
  const { data_base64, datacontenttype, ...event } = checked.value;
  if (typeof data_base64 !== 'string') return event;
  return { ...event, data: dataOf(Buffer.from(data_base64, 'base64').toString(), textOf(datacontenttype)) };
}

function attributesIn(headers: IncomingHttpHeaders): Record<string, string> {
  const unquoted = (value: string): string => /^"(.*)"$/.exec(value)?.[1]?.replace(/\\(.)/g, '$1') ?? value;
  return Object.fromEntries(
    ['id', 'source', 'type', 'subject', 'time'].map((name) => [
      name,
      unescape(unquoted(textOf(headers[`ce-${name}`]))),
    ]),
  );
}

/** Reads a request's events in any of the three modes of the HTTP binding: binary, structured or batch. */
export async function readCloudEvents(headers: IncomingHttpHeaders, body: string): Promise<CloudEvent[]> {
  const contentType = headers['content-type'] ?? '';
  const [, format] = /^application\/cloudevents(?:-batch)?\+?([\w-]*)/i.exec(contentType) ?? [];
  if (format && format.toLowerCase() !== 'json')
    throw new Problem('unsupported-encoding', 'Send CloudEvents in the JSON format, or in binary mode.');
  // Binary mode needs a ce- header. A request with neither that nor a CloudEvents content type is read as
  // structured, because curl sends a content type of its own by default.
  if (format === undefined && Object.keys(headers).some((name) => name.startsWith('ce-')))
    return [eventOf({ ...attributesIn(headers), data: dataOf(body, contentType) }, 'ce-')];

  const sent = parseJson(body);
  if (!Array.isArray(sent)) return [eventOf(sent)];
  if (sent.length > MAX_WEBHOOK_EVENTS)
    throw new Problem('too-large', `Send at most ${MAX_WEBHOOK_EVENTS} events in one batch.`);
  return mapInTurns(sent, (each, index) => eventOf(each, `${index}.`));
}

/**
 * Knative sends "Prefer: reply". It reads the body of our answer as a new event, and if the body is neither
 * that nor empty, it counts the delivery as failed.
 */
export function expectsReplyEvent({ prefer }: IncomingHttpHeaders): boolean {
  return /(^|,)\s*reply\s*($|[,;])/i.test(textOf(prefer));
}
