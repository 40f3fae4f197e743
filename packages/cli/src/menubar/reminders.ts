import type { Card } from '@agent-center/client';
import { takeNewAsks } from './announced.ts';
import type { Row } from './rows.ts';

/** As for pings, an ask that was read before its snooze ran out still counts. Version 1.0.0 has no `reminded_at`. */
const isReminder = ({ read_at, reminded_at }: Card): boolean => (read_at ?? '') < (reminded_at ?? '');

/**
 * Returns the asks whose snooze has run out since an earlier run, and records them. A blocker's asks share a
 * cause and count once, and not at all if one of the `announced` rows stands for them.
 */
export function takeNewReminders(path: string, asks: Card[], announced: Row[]): Card[] {
  const reminders = takeNewAsks(path, asks.filter(isReminder), 'reminded_at');
  const byCause = new Map(reminders.map((ask) => [ask.cause, ask]));
  for (const { cause } of announced) byCause.delete(cause);
  return [...byCause.values()];
}
