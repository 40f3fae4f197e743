import { Scrub, type Scrubber } from '@agent-center/secrets/scrubber';
import { expect, test } from 'vitest';
import { agentSpan, encode, type SpanFields } from '../../../../../test/support/spans.ts';
import { decodeProtobuf } from '../decode/protobuf.ts';
import { runOfSpan } from './run-of-span.ts';

const scrub = new Scrub({ replace: (value) => ({ value, kinds: [] }) } as Scrubber);

function runOf({ name = 'close', service = 'billing', ...fields }: SpanFields & { service?: string }) {
  const sent = [...decodeProtobuf(encode([agentSpan(name, { error: 'No', ...fields })]))].find(Boolean);
  return runOfSpan({ ...sent, resource: { 'service.name': service } }, { now: Date.now(), scrub });
}
const groupOf = (fields) => runOf(fields).failure.post.group_key;

const TRACEBACK = 'Traceback (most recent call last):\n  File "a.py", line 1, in run\n';

function inTaskGroup(...errors: string[]): SpanFields {
  const message = `unhandled errors in a TaskGroup (${errors.length} sub-exceptions)`;
  const members = errors.map(
    (error) => `    +---- 1 ----\n${(TRACEBACK + error).replace(/^/gm, '    | ')}\n`,
  );
  const stacktrace = `  + Exception Group ${TRACEBACK}  | ExceptionGroup: ${message}\n${members.join('')}`;
  return { exception: { type: 'ExceptionGroup', message, stacktrace } };
}

test.for([
  [{ name: 'billing-2024' }, { name: 'payroll-2024' }],
  [{ name: '20240101_billing' }, { name: '20240101_payroll' }],
  [{ name: 'worker-1' }, { name: 'worker-2' }],
  [{ service: 'billing' }, { service: 'payroll' }],
  [{ error: 'Request failed with status code 401' }, { error: 'Request failed with status code 503' }],
  [inTaskGroup('KeyError: No ledger'), inTaskGroup('httpx.ConnectError: Refused')],
])('other agents and other errors do not fold (%#)', ([a, b]) => {
  expect(groupOf(a)).not.toBe(groupOf(b));
});

test.for([
  [
    { name: 'Crew_0b5c7c1e-aaaa-4bbb-8ccc-1234567890ab.kickoff' },
    { name: 'Crew_abcdefab-1111-4222-8333-abcdefabcdef.kickoff' },
  ],
  [{ name: 'close 2026-01-31' }, { name: 'close 2026-02-28' }],
  [{ error: 'No order 401' }, { error: 'No order 503' }],
  [{ error: 'Invalid json output: Dear Sir' }, { error: 'Invalid json output: I cannot' }],
  [inTaskGroup('asyncio.CancelledError', 'KeyError: No ledger'), { error: 'KeyError: No ledger' }],
])('repeats fold (%#)', ([a, b]) => {
  expect(groupOf(a)).toBe(groupOf(b));
});

test.for([
  'Invalid json output: PRIVATE\n\nPRIVATE',
  'Failed to parse Invoice from completion {"to": "PRIVATE"}. Got: 1 validation error',
  'Failed to parse. Text: "PRIVATE". Error: SyntaxError: Unexpected token, "PRIVATE" is not valid JSON',
  'Function pay arguments:\n\nPRIVATE\n\nare not valid JSON.',
  'Invalid JSON when parsing PRIVATE for TypeAdapter(Invoice)',
  "Error in agent run: {'error': 'Invalid JSON input for tool pay: PRIVATE'}",
  "1 validation error for Invoice\nto\n  Field required [type=missing, input_value={'a': 'PRIVATE'}, input_type=dict]",
])("a parser's error loses the completion that it quotes, and keeps its stack (%#)", (message) => {
  const source = '    raise ParseError(f"Invalid json output: {text}")\n';
  const stacktrace = `${TRACEBACK}${source}ParseError: ${message}\n\nThe above exception was the direct cause of the following exception:\n\n${TRACEBACK}StepError: Stopped`;

  const run = runOf({ exception: { type: 'ParseError', message, stacktrace } });

  expect(JSON.stringify(run)).not.toMatch(/private/i);
  expect(run.failure.post.body).toContain(source);
  expect(run.failure.post.body).toContain('StepError: Stopped');
});
