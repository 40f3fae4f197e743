import type { Clause } from '../clauses.ts';
import { readCode, readHost } from './in-output.ts';
import { readName, readPair } from './in-prose.ts';
import type { Reading } from './reading.ts';
import { wordsOf } from './words.ts';

export type Mention = NonNullable<Reading> & { start: number; end: number };

/** Everything in a clause that could be the name of a service. */
export function mentionsIn(clause: Clause): Mention[] {
  const words = wordsOf(clause);
  // In a title that is all in capitals, or has one on every word, a capital does not mark a name.
  const capitalsTell = words.length < 3 || words.some(({ text }) => /^[a-z]/.test(text));
  const mentions: Mention[] = [];
  let taken = 0;
  for (const [at, word] of words.entries()) {
    if (word.start < taken) continue;
    const next = words[at + 1];
    const pair = next?.start === word.end + 1 ? readPair(word, next, capitalsTell) : undefined;
    const opens = !capitalsTell || at === 0 || clause.text[word.start - 2] === ':';
    const reading = pair ?? readHost(word.lower) ?? readCode(word) ?? readName(word, opens);
    taken = pair && next ? next.end : word.end;
    if (reading) mentions.push({ ...reading, start: word.start, end: taken });
  }
  return mentions;
}
