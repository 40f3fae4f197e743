import { hash } from 'node:crypto';
import { maskVaryingParts } from '@agent-center/store';
import { normalizeGroupKey } from '../../webhooks/normalize-post.ts';
import type { SpanError } from './span-error.ts';

/** Short numbers are left in a name, where they tell worker-1 from worker-2. */
const ID_IN_NAME = /(?:\d{4}|[\da-f]{8})[\da-f]*(?:-[\da-f]+\b)*/gi;
/** The one number that tells errors apart: a refused key from an outage, for example. */
const HTTP_STATUS = /\b(?:status|code|http)\W{1,3}([45]\d\d)\b/i;

/** A word with a digit, a run of hexadecimal letters, or a random id with a prefix, such as call_XkPqRsTuVwYz. */
const isId = (word: string): boolean => /\p{N}|^[a-f]{6,}$|_(?=[a-z]{0,8}[A-Z])[A-Za-z]{8,}$/u.test(word);

/** The words of a message's first line, without the ids, numbers, links and paths that vary between repeats. */
export function lastingWordsOf(message: string): string {
  const [line = ''] = message.slice(0, 1000).split('\n', 1);
  const words = maskVaryingParts(line).match(/[\p{L}\p{N}_-]+/gu) ?? [];
  // A script with no spaces has its numbers inside its words.
  const parted = words.flatMap((word) => (/\p{Lo}/u.test(word) ? word.split(/[\w-]+/) : word));
  return parted
    .filter((word) => /\p{L}/u.test(word) && !isId(word))
    .join(' ')
    .toLowerCase();
}

/** Python prints the exception that began a chain first, and Java and JavaScript print it last. */
function firstErrorIn(stack: string): string | undefined {
  if (stack.startsWith('Traceback')) return /\n(\S.*)/.exec(stack)?.[1];
  return [...stack.matchAll(/(?:Caused by|\[cause\]): (.*)/g)].at(-1)?.[1];
}

/**
 * A number that a failure keeps as it passes up through agents, even if they wrap it in an error of their own. It is
 * too short to confirm a guess at the text. An error that says nothing has none.
 */
export function originOf({ type, message, stack }: SpanError): number | undefined {
  const [line = ''] = (firstErrorIn(stack) ?? message).split('\n', 1);
  const words = line.split(': ').map(lastingWordsOf).findLast(Boolean) ?? lastingWordsOf(type);
  return words ? hash('sha256', words, 'buffer').readUInt16BE() : undefined;
}

/** Failures with one key fold into one card. A Collector sends for many services, whose agents may share a name. */
export function groupKeyOf(service: string, name: string, { type, message }: SpanError): string {
  const agent = [service, name].map((part) => part.replace(ID_IN_NAME, '#'));
  const status = HTTP_STATUS.exec(message.slice(0, 200))?.[1];
  return normalizeGroupKey(
    ['failed', ...agent, type, status, lastingWordsOf(message)].filter(Boolean).join(': '),
  );
}
