import { expect, test } from 'vitest';
import { testFolder } from '../../../../test/support/terminal.ts';
import { takeNewReminders } from './reminders.ts';

const at = (second) => new Date(second * 1000).toISOString();
const ask = (id, fields = {}) => ({ id, cause: id, read_at: null, reminded_at: at(5), ...fields });

function menubar() {
  const path = `${testFolder()}/memory.json`;
  const sees = (asks, announced = []) => takeNewReminders(path, asks, announced).map(({ cause }) => cause);
  sees([]);
  return sees;
}

test('each snooze that runs out is announced once, unless the ask has been read since', () => {
  const sees = menubar();
  const asks = [
    ask('unread'),
    ask('read before', { read_at: at(4) }),
    ask('read since', { read_at: at(6) }),
    ask('never snoozed', { reminded_at: null }),
    ask('from 1.0.0', { reminded_at: undefined }),
  ];
  expect(sees(asks)).toEqual(['unread', 'read before']);
  expect(sees(asks)).toEqual([]);
  expect(sees([ask('unread', { reminded_at: at(9) })])).toEqual(['unread']);
});

test('a cause gets one banner', () => {
  const asks = [ask('1', { cause: 'dns' }), ask('2', { cause: 'dns' }), ask('3', { cause: 'disk' })];
  expect(menubar()(asks, [{ cause: 'disk' }])).toEqual(['dns']);
});
