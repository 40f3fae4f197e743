import { isDeepStrictEqual } from 'node:util';
import { type DigestSchedule, WEEKDAYS } from '@agent-center/contracts';
import {
  fromAbsolute,
  getDayOfWeek,
  parseTime,
  toCalendarDate,
  toCalendarDateTime,
} from '@internationalized/date';

/** A destination's schedule, and how far it has come. It is stored, so new fields start optional. */
export interface StoredDigest {
  schedule: DigestSchedule;
  /** The destination gets no cards by its match, and that is for this reason and not for escalations. */
  is_only: boolean;
  due_at: string;
  /** Where the last scheduled digest ended. Null until one is sent. */
  covered_until: string | null;
}

/**
 * The scheduled times from a week before `time` to a week after it, in order. A time that the clocks skip is as much
 * later as they moved, and one that they pass twice is the first, so each day has exactly one.
 */
function timesAround({ days, at, time_zone }: DigestSchedule, time: string): string[] {
  const today = toCalendarDate(fromAbsolute(Date.parse(time), time_zone));
  return Array.from({ length: 17 }, (_, index) => today.add({ days: index - 8 }))
    .filter((date) => days.some((day) => WEEKDAYS.indexOf(day) === getDayOfWeek(date, 'en', 'mon')))
    .map((date) => toCalendarDateTime(date, parseTime(at)).toDate(time_zone, 'compatible').toISOString());
}

export function nextTimeOf(schedule: DigestSchedule, after: string): string {
  return timesAround(schedule, after).find((time) => time > after) as string;
}

/** Where the next digest starts. The first covers as much as it would if the schedule had always been there. */
export function coveredUntil({ schedule, due_at, covered_until }: StoredDigest): string {
  return covered_until ?? (timesAround(schedule, due_at).findLast((time) => time < due_at) as string);
}

/** Saving the same schedule again leaves a digest that is due as it is. A new one goes on from the last digest. */
export function scheduled(
  before: StoredDigest | null,
  { schedule, is_only }: Pick<StoredDigest, 'schedule' | 'is_only'>,
  now: string,
): StoredDigest {
  if (before && isDeepStrictEqual(before.schedule, schedule)) return { ...before, is_only };
  return {
    schedule,
    is_only,
    due_at: nextTimeOf(schedule, now),
    covered_until: before?.covered_until ?? null,
  };
}

/** A post that is stuck in the queue holds up a digest for no longer than this. */
const MAX_WAIT_MS = 10 * 60_000;

/**
 * Where a due digest ends, given the time up to which posts are on their cards. It is undefined while the digest
 * should wait for earlier posts: after an outage, it would otherwise say that nothing had come.
 */
export function endOfDigest(
  digest: StoredDigest,
  appliedUntil: string,
  waitedMs: number,
): string | undefined {
  if (appliedUntil < digest.due_at && waitedMs < MAX_WAIT_MS) return undefined;
  // Lists refuse a period that holds no time, so its links would not open.
  return new Date(Math.max(Date.parse(appliedUntil), Date.parse(coveredUntil(digest)) + 1)).toISOString();
}

/** The next time is counted from `now`, so the times that an outage passed over are all settled by one digest. */
export function afterSending(digest: StoredDigest, until: string, now: string): StoredDigest {
  return { ...digest, due_at: nextTimeOf(digest.schedule, now), covered_until: until };
}
