import { hash } from 'node:crypto';
import { plainText } from '@agent-center/contracts';
import { maskVaryingParts } from '@agent-center/store';
import { clipped, type Span } from '../decode/span.ts';

/** Any of these may be empty. */
export interface SpanError {
  /** Without its module, which instrumentations disagree on. */
  type: string;
  message: string;
  stack: string;
}

/** Where a stack starts, in a text that has a message before it. */
const STACK_START = /Traceback \(most recent call last\):|\n[ \t]{1,8}at \S/;
/** Such as "ValueError: no ledger" or "GraphInterrupt(…)". A lone word such as "Timeout:" may well be prose. */
const TYPE_FIRST =
  /^((?:[\w.]{1,100}\.)?(?:[A-Z]\w{0,60}[a-z][A-Z]\w{0,60}|\w{0,60}Error|Exception|(?:Interrupt|Command)(?=\()))(?::\s*|(?=\()|$)/;
/** What follows the type in Python's repr of an exception. */
const PYTHON_ARGUMENTS = /^\((['"]?)(.*)\1\)$/s;
const KEPT_AT_EACH_END = 8000;

/** LangChain for JavaScript gives only one text: the message, a blank line, and the stack, which repeats it. */
function withoutRepeat(text: string): string {
  const repeat = /\n\n(?=([\w.]{1,100})(?::|$))/g;
  for (const { index, 1: type } of text.matchAll(repeat)) {
    const [message, rest] = [text.slice(0, index), text.slice(index + 2)];
    if (rest === (message ? `${type}: ${message}` : type)) return rest;
  }
  return text;
}

/** The error that a span ended in. An exception that it recorded and then got over is none. */
export function errorOf({ status, statusMessage, attributes, exception }: Span): SpanError | undefined {
  if (status === 'ok' || (status === 'unset' && !attributes['error.type'])) return undefined;
  const sent = { ...attributes, ...exception };
  const text = plainText(sent['exception.message'] || statusMessage);
  const stackAt = text.search(STACK_START);
  const head = withoutRepeat(stackAt < 0 ? text : text.slice(0, stackAt)).trim();
  const [prefix = '', typeInText = ''] = TYPE_FIRST.exec(head) ?? [];

  const shortName = (name: string): string => name.trim().split('.').at(-1) ?? '';
  // The SDK for JavaScript gives an error's code as its type if it has one, and that of an AbortError is 20.
  const types = [
    sent['exception.type'],
    sent['error.type'],
    typeInText,
    TYPE_FIRST.exec(sent['exception.stacktrace'] ?? '')?.[1],
  ]
    .map((name = '') => shortName(plainText(name)))
    .filter((name) => name && name !== '_OTHER');
  const type = types.find((name) => /\D/.test(name)) ?? types[0] ?? '';
  const message =
    typeInText && type === shortName(typeInText)
      ? head.slice(prefix.length).replace(PYTHON_ARGUMENTS, '$2')
      : head;
  const stack = plainText(sent['exception.stacktrace'] ?? '') || (stackAt < 0 ? '' : text.slice(stackAt));
  return {
    type: clipped(type, KEPT_AT_EACH_END),
    message: clipped(message, KEPT_AT_EACH_END),
    stack: clipped(stack, KEPT_AT_EACH_END),
  };
}

/** The exceptions with which frameworks pause, redirect or stop an agent on purpose, and what its run then says. */
const NO_FAILURES: [detail: string, types: string][] = [
  ['Interrupted to wait for input', 'GraphInterrupt NodeInterrupt Interrupt ApprovalRequired CallDeferred'],
  ['Handed over', 'ParentCommand Command GraphBubbleUp GraphDelegate'],
  [
    'Cancelled',
    'CancelledError Cancelled CancellationException GeneratorExit KeyboardInterrupt GraphDrained AbortError ABORT_ERR APIUserAbortError',
  ],
];
const DETAILS = new Map(
  NO_FAILURES.flatMap(([detail, types]) => types.split(' ').map((type) => [type, detail])),
);

/** Why a span stopped, if its error is no failure. */
export function interruptionOf({ type, message }: SpanError): string | undefined {
  // An instrumentation may record only Python's str() of a GraphInterrupt.
  if (!type && /^[([]Interrupt\(/.test(message)) return DETAILS.get('Interrupt');
  // LangGraph for JavaScript throws a plain Error when its signal aborts, and Go has no types of error.
  return DETAILS.get(type) ?? (/^(Abort(ed)?|context canceled)$/.test(message) ? 'Cancelled' : undefined);
}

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
