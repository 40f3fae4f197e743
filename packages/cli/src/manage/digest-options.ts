import type { Destination, DigestSchedule, Weekday } from '@agent-center/contracts';
import { daysIn, WEEKDAYS } from '@agent-center/contracts/digest-wording';
import { UserError } from '@agent-center/runtime/user-error';
import type { Command } from 'commander';

export interface DigestOptions {
  digest?: string | false;
  digestDays?: Weekday[];
  timeZone?: string;
  digestsOnly?: boolean;
}

export function withDigestOptions(command: Command): Command {
  return command
    .option('--digest <time>', 'send it a digest at this time of day, such as 09:00')
    .option('--digest-days <days>', 'on these days, such as mon or mon-fri (default: every day)', daysIn)
    .option('--time-zone <zone>', "the digest's, such as Europe/Lisbon (default: this machine's)")
    .option('--digests-only', 'send it its digests, and not the cards that it matches');
}

/** The parts of the schedule that are not named stay as they are `before`. */
export function digestFieldsOf(
  { digest: at, digestDays: days, timeZone, digestsOnly }: DigestOptions,
  before: DigestSchedule | null | undefined,
): Partial<Pick<Destination, 'digest' | 'digests_only'>> {
  const digests_only = digestsOnly;
  if (at === false) return { digest: null, digests_only };
  if (at === undefined && !days && !timeZone) return { digests_only };
  const time = at ?? before?.at;
  if (time === undefined) throw new UserError('Say when the digest is sent, such as --digest 09:00.');
  const digest = {
    days: days ?? before?.days ?? [...WEEKDAYS],
    at: time,
    time_zone: timeZone ?? before?.time_zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  return { digest, digests_only };
}
