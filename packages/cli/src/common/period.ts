import type { Period } from '@agent-center/contracts';
import { boundOf } from '@agent-center/contracts/period-bound';
import type { Command } from 'commander';

export function withPeriodOptions(command: Command): Command {
  return command
    .option('--since <time>', 'from this local day, month or time, or this age, such as 2031-05-04 or 30d')
    .option('--until <time>', 'up to this; a day or a month is included to its end');
}

/** Commands print local times, so those are what people type. The server explains what is no time. */
export function periodOf(options: Period): Period {
  function localBound(bound: keyof Period): string | undefined {
    const typed = options[bound];
    return typed && (boundOf(typed, bound, new Date(), 'local') ?? typed);
  }
  return { since: localBound('since'), until: localBound('until') };
}
