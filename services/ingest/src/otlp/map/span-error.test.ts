import { expect, test } from 'vitest';
import { encode, span, type SpanFields } from '../../../../../test/support/spans.ts';
import { decodeProtobuf } from '../decode/protobuf.ts';
import { lastingWordsOf, originOf } from './folding.ts';
import { errorOf, interruptionOf } from './span-error.ts';

const errorIn = (fields: SpanFields) => errorOf([...decodeProtobuf(encode([span(fields)]))].find(Boolean));

const TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in run\n';
const FRAME = '\n    at run (file:///a.js:1:1)';
/** As OpenInference's instrumentation of LangChain for JavaScript records an error. */
const inLangChain = (type: string, message: string): SpanFields => ({
  exception: { message: `${message}\n\n${type}${message && `: ${message}`}${FRAME}` },
});

test.for<[SpanFields, string, string]>([
  [{ exception: { type: 'ledger.errors.Missing', message: 'No ledger' } }, 'Missing', 'No ledger'],
  [{ error: 'ValueError: No ledger' }, 'ValueError', 'No ledger'],
  [{ error: `ValueError('No ledger')${TRACEBACK}ValueError: No ledger` }, 'ValueError', 'No ledger'],
  [inLangChain('TypeError', 'No ledger'), 'TypeError', 'No ledger'],
  [{ error: 'Command: ls failed' }, '', 'Command: ls failed'],
  [{ error: 'Max turns exceeded: 10' }, '', 'Max turns exceeded: 10'],
  [{ exception: { type: 'TransactionError', message: 'Aborted' } }, 'TransactionError', 'Aborted'],
  [
    { error: 'KeyError: No ledger', exception: { type: 'CancelledError', message: 'Got over' } },
    'KeyError',
    'No ledger',
  ],
  [{ attributes: { 'error.type': '429' } }, '429', ''],
  [
    { error: 'Lost GraphInterrupt state', attributes: { 'error.type': '_OTHER' } },
    '',
    'Lost GraphInterrupt state',
  ],
])('a failure has its type and message, however it was recorded (%#)', ([fields, type, message]) => {
  const error = errorIn(fields);

  expect(error).toMatchObject({ type, message });
  expect(interruptionOf(error)).toBeUndefined();
});

test.for<[SpanFields, RegExp]>([
  [
    { exception: { type: 'langgraph.errors.GraphInterrupt', message: "(Interrupt(value='Which?'),)" } },
    /Interrupted/,
  ],
  [{ error: `GraphInterrupt((Interrupt(value='Which?'),))${TRACEBACK}` }, /Interrupted/],
  [{ error: "(Interrupt(value='Which?'),)" }, /Interrupted/],
  [{ error: '', attributes: { 'error.type': 'NodeInterrupt' } }, /Interrupted/],
  [inLangChain('GraphInterrupt', '[\n  {\n    "value": "Which?"\n  }\n]'), /Interrupted/],
  [inLangChain('GraphInterrupt', 'Which? '.repeat(5000)), /Interrupted/],
  [{ exception: { type: 'Exception', message: "GraphInterrupt((Interrupt(value='?'),))" } }, /Interrupted/],
  [
    { exception: { type: 'Error', message: '[]' }, attributes: { 'error.type': 'GraphInterrupt' } },
    /Interrupted/,
  ],
  [{ exception: { type: '*errors.errorString', message: 'context canceled' } }, /Cancelled/],
  [inLangChain('ParentCommand', ''), /Handed over/],
  [inLangChain('AbortError', 'This operation was aborted'), /Cancelled/],
  [inLangChain('Error', 'Abort'), /Cancelled/],
  [{ error: 'CancelledError: ' }, /Cancelled/],
  [{ exception: { type: '20', message: 'Stopped', stacktrace: `AbortError: Stopped${FRAME}` } }, /Cancelled/],
])('an interrupt or a cancellation is no failure (%#)', ([fields, detail]) => {
  expect(interruptionOf(errorIn(fields))).toMatch(detail);
});

test.for([
  ['Order 1842 failed after 3.5 s', 'Order 7 failed after 200 ms'],
  ['No call_XkPqRsTuVwYz in /tmp/a/b', 'No call_aBcDeFgHiJkL in /var/c'],
  [
    'Lost 0b5c7c1e-aaaa-4bbb-8ccc-1234567890ab at <0x7f3a>',
    'Lost abcdefab-1111-4222-8333-abcdefabcdef at <0xff>',
  ],
  ['订单123失败', '订单9失败'],
])('"%s" folds with "%s"', ([a, b]) => {
  expect(lastingWordsOf(a)).toBe(lastingWordsOf(b));
});

test('other words do not fold', () => {
  const messages = ["No key 'user_name'", "No key 'user_email'", '订单1失败', '支付1失败'];
  expect(new Set(messages.map(lastingWordsOf)).size).toBe(4);
});

test('an error keeps its origin when it is wrapped', () => {
  const origin = (message, stack = '') => originOf({ type: 'Error', message, stack });
  const own = origin('No ledger 12');

  expect(origin('Agent failed: ValueError: No ledger 12')).toBe(own);
  expect(
    origin('Step failed', `${TRACEBACK}ValueError: No ledger 12\n\n${TRACEBACK}Error: Step failed`),
  ).toBe(own);
  expect(origin('Step failed', `Error: Step failed${FRAME}\nCaused by: Error: No ledger 12`)).toBe(own);
  expect(origin('Step failed')).not.toBe(own);
});
