import { expect, test } from 'vitest';
import { BacklogGate } from './backlog-gate.ts';

test('steps wait for every post that was queued when they were found due, in their own fleet alone', () => {
  const gate = new BacklogGate();
  expect(gate.admit('busy', 9900, 10_000)).toBeUndefined();
  expect(gate.admit('quiet', Infinity, 10_000)).toBe(10_000);
  expect(gate.admit('busy', 10_000, 10_200)).toBeUndefined();
  expect(gate.admit('busy', 10_300, 10_400)).toBe(10_300);
});

test('a fleet that stays behind is held for a minute, and then for the posts from before that minute', () => {
  const gate = new BacklogGate();
  expect(gate.admit('busy', 5000, 10_000)).toBeUndefined();
  expect(gate.admit('busy', 60_000, 69_000)).toBeUndefined();
  expect(gate.admit('busy', 9000, 70_000)).toBeUndefined();
  expect(gate.admit('busy', 61_000, 70_000)).toBe(10_000);

  gate.reset('busy');
  expect(gate.admit('busy', 62_000, 71_000)).toBeUndefined();
});
