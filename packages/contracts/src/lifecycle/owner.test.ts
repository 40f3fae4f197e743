import { expect, test } from 'vitest';
import { blankCard, fired, marksOf, ownerChanged, resolved, undone } from './index.ts';

const at = (minute) => new Date(Date.UTC(2030, 0, 1, 0, minute)).toISOString();
const AGENT = { id: 'a1', name: 'Builder', slug: 'builder', fleet: 'shop' };
const POST = { type: 'input.needed', title: 'Approve?', body: '', category: 'attention', priority: 'normal' };

const fire = (card, category = 'attention') => fired(card, { post: { ...POST, category }, at: at(9) });
const ask = fire(blankCard('1', AGENT, 'k:deploy', { post: POST, at: at(0) }));
const alices = ownerChanged(ask, { owner: 'alice', by: 'alice', at: at(1) });

test.for([
  { owner: 'bob', by: 'bob', result: 'taken' },
  { owner: null, by: 'bob', result: 'taken' },
  { owner: 'carol', by: 'bob', result: 'taken' },
  { owner: 'bob', by: 'bob', take_over: true, result: { owner: 'bob', triaged_by: 'bob' } },
  { owner: null, by: 'bob', take_over: true, result: { owner: null, triaged_by: 'bob' } },
  { owner: 'bob', by: 'alice', result: { owner: 'bob' } },
  { owner: null, by: 'alice', result: { owner: null } },
  { owner: 'alice', by: 'bob', result: {} },
])("$by gives alice's ask to $owner, with take_over $take_over", ({ result, ...change }) => {
  const expected = typeof result === 'string' ? result : { ...alices, taken_at: at(1), ...result };

  expect(ownerChanged(alices, { ...change, at: at(2) })).toEqual(expected);
});

test('only an ask that is not archived changes owner', () => {
  const change = { owner: 'bob', by: 'bob', at: at(2) };

  expect(ownerChanged(fire(ask, 'activity'), change)).toBe('activity');
  expect(ownerChanged(resolved(ask, at(1)), change)).toBe('archived');
});

test('the owner stays through a repeat, but not once activity has ended the ask', () => {
  expect(fire(alices)).toMatchObject({ owner: 'alice', taken_at: at(1) });
  expect(fire(fire(alices, 'activity'))).toMatchObject({ owner: null, taken_at: null });
});

test('when an ask was taken and escalated outlasts it, but does not pass to the next ask', () => {
  const ended = fire({ ...alices, escalated_at: at(0) }, 'activity');

  expect(ended).toMatchObject({ owner: null, taken_at: at(1), escalated_at: at(0) });
  expect(fire(ended)).toMatchObject({ taken_at: null, escalated_at: null });
});

test('an undo puts back either the marks or the owner', () => {
  const read = { ...alices, read_at: at(2) };

  expect(undone(read, marksOf(ask), 'bob')).toMatchObject({ read_at: null, owner: 'alice' });
  expect(undone(read, { ...marksOf(ask), owner: null }, 'bob')).toMatchObject({
    read_at: at(2),
    owner: null,
  });
});
