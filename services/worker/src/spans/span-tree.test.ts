import type { TracedSpan } from '@agent-center/contracts';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_SPANS, SpanTree } from './span-tree.ts';

const plain = (id, parent?, more = {}): TracedSpan => ({ id, parent, start: 0, end: 100, ...more });
const run = (id, parent?, more = {}) => plain(id, parent, { is_run: true, ...more });
const model = (id, parent, input_tokens, more = {}) => plain(id, parent, { input_tokens, ...more });

/** What the runs have been told of their input tokens, once each list has been applied in a batch of its own. */
function reported(...batches: TracedSpan[][]) {
  const totals = {};
  let stored;
  for (const batch of batches) {
    const tree = new SpanTree(stored);
    tree.add(batch);
    for (const { id, tokens } of tree.changedTotals()) totals[id] = tokens.input_tokens;
    stored = JSON.parse(JSON.stringify(tree.stored));
  }
  return totals;
}

test('tokens add up the same in any order, and with any repeats', () => {
  const spans = [
    run('flow'),
    model('plan', 'flow', 1),
    run('worker', 'flow', { start: 10, end: 40 }),
    plain('node', 'worker', { start: 10, end: 30 }),
    model('wrapper', 'node', 20, { start: 10, end: 20 }),
    model('wrapped', 'wrapper', 20, { start: 10, end: 20 }),
    run('summed', 'flow', { input_tokens: 300, start: 50, end: 90 }),
    model('included', 'summed', 300, { start: 50, end: 60 }),
  ];
  const orders = fc.shuffledSubarray([...spans, ...spans], { minLength: 2 * spans.length });

  for (const order of fc.sample(orders, { seed: 4318, numRuns: 200 }))
    expect(reported(...order.map((span) => [span]))).toEqual({ flow: 321, worker: 20, summed: 300 });
});

test("a run's own count of 0 gives way to those below it", () => {
  expect(reported([run('a', undefined, { input_tokens: 0 }), model('m', 'a', 5)])).toEqual({ a: 5 });
});

test('the tokens below a dropped span go to the run that spanned them, even if the root is dropped too', () => {
  const before = [
    run('a', 'root', { start: 0, end: 50 }),
    run('b', 'root', { start: 50 }),
    model('m', 'dropped', 5, { start: 60, end: 70 }),
  ];

  expect(reported(before)).toEqual({ b: 5 });
  expect(reported(before, [run('root', undefined, { end: 200 })])).toEqual({ root: 5, b: 5 });
});

test('a ring of parents adds nothing, and a very deep trace adds up', () => {
  const chain = Array.from({ length: MAX_SPANS / 2 }, (_, index) => plain(`${index + 1}`, `${index}`));

  expect(reported([run('a', 'b'), model('b', 'a', 5), run('c', 'c')])).toEqual({});
  expect(reported([run('0'), ...chain, model('m', '4000', 5)])).toEqual({ 0: 5 });
});

test('one error raises one card as it passes up, in either order, while siblings and other errors raise their own', () => {
  const raisers = (...failures: [string, number?][]) => {
    const tree = new SpanTree();
    tree.add([run('top'), plain('tool', 'top'), run('a', 'tool'), run('b', 'tool'), run('far', 'absent')]);
    return failures.map(([id, origin]) => tree.raiserOf({ trace_id: '', id, origin }));
  };

  expect(raisers(['a', 1], ['top', 1], ['a', 1], ['top', 1])).toEqual(['a', 'a', 'a', 'a']);
  expect(raisers(['top', 1], ['a', 1])).toEqual(['top', 'top']);
  expect(raisers(['a', 1], ['top'])).toEqual(['a', 'a']);
  expect(raisers(['far', 1], ['top', 1])).toEqual(['far', 'far']);
  expect(raisers(['a', 1], ['b', 1], ['top', 2])).toEqual(['a', 'b', 'top']);
});

test('agents that fail alike one after the other each raise a card, although their parents have not come', () => {
  const tree = new SpanTree();
  tree.add([run('a', 'first tool', { end: 40 }), run('b', 'second tool', { start: 50 })]);

  expect(['a', 'b'].map((id) => tree.raiserOf({ trace_id: '', id, origin: 1 }))).toEqual(['a', 'b']);
});
