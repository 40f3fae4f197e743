import { expect, test } from 'vitest';
import { testFolder } from '../../../../test/support/terminal.ts';
import { takeNewBlockers } from './announced-blockers.ts';

const at = (second) => new Date(second * 1000).toISOString();
const blocker = (id, priority = 'normal', cause = `named.${id}`) => ({
  id,
  cause,
  priority,
  last_seen_at: at(5),
});

function menubar() {
  const path = `${testFolder()}/memory.json`;
  return (...blockers) => takeNewBlockers(path, blockers);
}

test('a blocker is new when it forms, and when it reaches a priority that it has not had', () => {
  const sees = menubar();
  const fresh = (...blockers) => sees(...blockers).fresh.map(({ id }) => id);
  expect(fresh(blocker('old'))).toEqual([]);
  expect(fresh(blocker('old'), blocker('a'))).toEqual(['a']);
  expect(fresh()).toEqual([]);
  expect(fresh(blocker('a'))).toEqual([]);
  expect(fresh(blocker('a', 'urgent'))).toEqual(['a']);
  expect(fresh(blocker('a', 'low'))).toEqual([]);
  expect(fresh(blocker('a', 'urgent'))).toEqual([]);
  expect(fresh(blocker('again', 'low', 'named.a'))).toEqual(['again']);
});

test('the last ask of a blocker is told from a later ask with its cause', () => {
  const sees = menubar();
  sees(blocker('a'));
  const { wasBlocked } = sees();
  expect(wasBlocked({ cause: 'named.a', waiting_since: at(5) })).toBe(true);
  expect(wasBlocked({ cause: 'named.a', waiting_since: at(6) })).toBe(false);
  expect(wasBlocked({ cause: 'named.b', waiting_since: at(5) })).toBe(false);
});
