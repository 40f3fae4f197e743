import { plainText } from '@agent-center/contracts';
import { type Attributes, clipped, type Span } from '../decode/span.ts';
import { withoutModelOutput } from './model-output.ts';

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
/** The types that say nothing. Instrumentations also make such errors from the text of another. */
const PLAIN_TYPE = /^(?:Error|Exception|errorString|)$/;
/** An exception's own line in the stack of a Python exception group. */
const IN_GROUP = /^ +\| (?:[\w.<>]{1,200}\.)?([A-Z]\w*)(?:: (.*))?$/gm;
const KEPT_AT_EACH_END = 8000;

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

/** LangChain for JavaScript gives only one text: the message, a blank line, and the stack, which repeats it. */
function withoutRepeat(text: string): string {
  const repeat = /\n\n(?=([\w.]{1,100})(?::|$))/g;
  for (const { index, 1: type } of text.matchAll(repeat)) {
    const [message, rest] = [text.slice(0, index), text.slice(index + 2)];
    if (rest === (message ? `${type}: ${message}` : type)) return rest;
  }
  return text;
}

const shortName = (name = ''): string => plainText(name).trim().split('.').at(-1) ?? '';

/** The span's last exception, unless that is an interruption which it got over before the failure in its status. */
function finalException({ exception, statusMessage }: Span): Attributes {
  const named = shortName(TYPE_FIRST.exec(statusMessage)?.[1]);
  const namesFailure = !PLAIN_TYPE.test(named) && !DETAILS.has(named);
  return namesFailure && DETAILS.has(shortName(exception['exception.type'])) ? {} : exception;
}

/** The name that says most. The SDK for JavaScript gives an error's code as its type, and an AbortError's is 20. */
function typeAmong(names: (string | undefined)[]): string {
  const types = names.map(shortName).filter((name) => name && name !== '_OTHER');
  const words = types.filter((name) => /\D/.test(name));
  return words.find((name) => !PLAIN_TYPE.test(name)) ?? words[0] ?? types[0] ?? '';
}

function recordedErrorOf(span: Span): SpanError {
  const sent = { ...span.attributes, ...finalException(span) };
  const text = plainText(sent['exception.message'] || span.statusMessage);
  const stackAt = text.search(STACK_START);
  const stack = plainText(sent['exception.stacktrace'] ?? '') || (stackAt < 0 ? '' : text.slice(stackAt));
  const head = withoutRepeat(stackAt < 0 ? text : text.slice(0, stackAt)).trim();
  const [prefix = '', typeInText] = TYPE_FIRST.exec(head) ?? [];

  const type = typeAmong([
    sent['exception.type'],
    sent['error.type'],
    typeInText,
    TYPE_FIRST.exec(stack)?.[1],
  ]);
  const startsWithType = typeInText && type === shortName(typeInText);
  const message = startsWithType ? head.slice(prefix.length).replace(PYTHON_ARGUMENTS, '$2') : head;
  return { type, message, stack };
}

/** A Python exception group has the same words whatever went wrong, so the first failure in it stands for it. */
function ungrouped(error: SpanError): SpanError {
  if (!error.type.endsWith('ExceptionGroup')) return error;
  const members = [...error.stack.matchAll(IN_GROUP)]
    .map(([, type = '', message = '']) => ({ ...error, type, message }))
    .filter(({ type }) => !type.endsWith('ExceptionGroup'));
  return members.find((member) => !interruptionOf(member)) ?? members[0] ?? error;
}

/** The error that a span ended in. An exception that it recorded and then got over is none. */
export function errorOf(span: Span): SpanError | undefined {
  if (span.status === 'ok' || (span.status === 'unset' && !span.attributes['error.type'])) return undefined;
  const { type, message, stack } = ungrouped(recordedErrorOf(span));
  return {
    type: clipped(type, KEPT_AT_EACH_END),
    message: clipped(withoutModelOutput(message), KEPT_AT_EACH_END),
    stack: clipped(withoutModelOutput(stack), KEPT_AT_EACH_END),
  };
}

/** Why a span stopped, if its error is no failure. */
export function interruptionOf({ type, message }: SpanError): string | undefined {
  if (!PLAIN_TYPE.test(type)) return DETAILS.get(type);
  // An instrumentation may record only Python's str() of a GraphInterrupt.
  if (/^[([]Interrupt\(/.test(message)) return DETAILS.get('Interrupt');
  // LangGraph for JavaScript throws a plain Error when its signal aborts, and Go has no types of error.
  return /^(Abort(ed)?|context canceled)$/.test(message) ? 'Cancelled' : undefined;
}
