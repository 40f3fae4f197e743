import { expect, test } from 'vitest';
import { testFolder } from '../../../../test/support/terminal.ts';
import { takeNewAsks } from './announced.ts';

const ask = (id, second) => ({ id, waiting_since: new Date(second * 1000).toISOString() });

function menubar() {
  const path = `${testFolder()}/memory.json`;
  return (...asks) => takeNewAsks(path, asks).map(({ id }) => id);
}

test('an ask is new once, though it comes late or leaves the list for a while', () => {
  const sees = menubar();
  expect(sees(ask('old', 1))).toEqual([]);
  expect(sees(ask('old', 1), ask('a', 5))).toEqual(['a']);
  expect(sees(ask('late', 3))).toEqual(['late']);
  expect(sees(ask('old', 1), ask('a', 5), ask('late', 3))).toEqual([]);
  expect(sees(ask('a', 9))).toEqual(['a']);
});

test('what it has had to forget is not new again', () => {
  const sees = menubar();
  const asks = Array.from({ length: 2100 }, (_, index) => ask(String(index), index));
  sees();
  expect(sees(...asks)).toHaveLength(2100);
  expect(sees(...asks)).toEqual([]);
});
