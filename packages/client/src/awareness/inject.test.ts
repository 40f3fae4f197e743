import { expect, test } from 'vitest';
import { injectAwareness } from './inject.ts';

const surface = (words) => `<awareness slot="agent-center:awareness">${words}</awareness>`;
const block = (words) => ({ role: 'user', content: surface(words) });
const [system, user, call] = [
  { role: 'system', content: 'Be brief' },
  { role: 'user', content: 'What is up?' },
  { role: 'assistant', content: null, tool_calls: [{ id: '1' }] },
];
const result = { role: 'tool', content: surface('pulled') };

test('it keeps one block, never between a call and its result, and leaves its input alone', () => {
  const first = Object.freeze(injectAwareness(Object.freeze([system, user]), surface('old')));
  expect(first).toEqual([system, block('old'), user]);
  expect(injectAwareness([...first, call], surface('new'))).toEqual([system, user, block('new'), call]);
  expect(injectAwareness([...first, call, result], { text: surface('new') })).toEqual([
    system,
    user,
    call,
    result,
    block('new'),
  ]);
});

test('an empty surface leaves none, also of one that was split into parts', () => {
  const inParts = { role: 'user', content: [{ type: 'text', text: surface('old') }] };
  expect(injectAwareness([block('older'), inParts, user], '')).toEqual([user]);
});

test('a question that quotes a block is no block', () => {
  const quoting = { role: 'user', content: `${surface('old')} What does this mean?` };
  expect(injectAwareness([quoting], '')).toEqual([quoting]);
});
