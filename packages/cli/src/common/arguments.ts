import { secondsOf } from '@agent-center/contracts/seconds';
import { InvalidArgumentError, Option } from 'commander';

// These parse the values of options. They leave to the server whatever it checks, since its errors name the fix.

export const lowerCased = (typed: string): string => typed.trim().normalize().toLowerCase();

export const repeated = (typed: string, earlier: string[] = []): string[] => [...earlier, typed];

export function wholeNumber(typed: string): number {
  if (!/^0*[1-9]\d*$/.test(typed.trim())) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(typed);
}

/** Parses a time such as "5m" into milliseconds. A bare number means seconds. */
export function duration(typed: string): number {
  const seconds = secondsOf(typed);
  if (Number.isNaN(seconds)) throw new InvalidArgumentError('Give a time such as 30s, 5m or 1h.');
  return 1000 * seconds;
}

export function json(typed: string): unknown {
  try {
    return JSON.parse(typed.trim());
  } catch {
    throw new InvalidArgumentError('Give JSON, such as {"run": 12}.');
  }
}

/** An option that takes one of a few words, in upper or lower case. */
export function choiceOption(flags: string, description: string, words: readonly string[]): Option {
  return new Option(flags, description).choices(words).argParser((typed) => {
    if (!words.includes(lowerCased(typed)))
      throw new InvalidArgumentError(`Choose one of: ${words.join(', ')}.`);
    return lowerCased(typed);
  });
}

export const priorityOption = (description: string): Option =>
  choiceOption('--priority <priority>', description, ['min', 'low', 'normal', 'high', 'urgent']);

export const categoryOption = (description: string): Option =>
  choiceOption('--category <category>', description, ['activity', 'attention']);
