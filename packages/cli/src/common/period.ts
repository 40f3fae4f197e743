import type { CardPeriod, Period } from '@agent-center/contracts';
import { CARD_TIMES } from '@agent-center/contracts/feed-query';
import { localPeriodOf } from '@agent-center/contracts/period-bound';
import type { Command } from 'commander';
import { choiceOption } from './arguments.ts';

export function withPeriodOptions(command: Command): Command {
  return command
    .option('--since <time>', 'from this local day, month or time, or this age, such as 2031-05-04 or 30d')
    .option('--until <time>', 'up to this; a day or a month is included to its end');
}

export function withCardPeriodOptions(command: Command): Command {
  const description = "apply --since and --until to this time, and not to the span of a card's fires";
  return withPeriodOptions(command).addOption(choiceOption('--time <field>', description, CARD_TIMES));
}

/** The commands print local times, so those are what people type. */
export const periodOf = (options: Period): Period => localPeriodOf(options);

export function cardPeriodOf(options: CardPeriod): CardPeriod {
  return { ...periodOf(options), time: options.time };
}
