import type { Clause } from '../clauses.ts';

/** A word, a host, a path or a URL, without the punctuation around it. */
export interface Word {
  text: string;
  lower: string;
  start: number;
  end: number;
}

const WORD = /[\p{L}\p{N}_/#~@][\p{L}\p{N}_/#~.:@%+\\-]*(?:'(?:t|m|re|ve|ll|d)\b)?/gu;

/** No name is longer, and a subject has to fit in a row's title. */
const LONGEST = 200;

export function wordsOf({ text, lower }: Clause): Word[] {
  const words: Word[] = [];
  for (const { 0: found, index: start } of text.matchAll(WORD)) {
    if (found.length > LONGEST || (found === 's' && text[start - 1] === "'")) continue;
    let end = start + found.length;
    while ('.:-'.includes(text.charAt(end - 1))) end--;
    words.push({ text: text.slice(start, end), lower: lower.slice(start, end), start, end });
  }
  return words;
}

/** Enough of the text on each side of a place to tell what part it plays, without quotes and possessives. */
export function around({ lower }: Clause, start: number, end: number): { before: string; after: string } {
  return {
    before: lower.slice(Math.max(0, start - 48), start).replace(/["']$/, ''),
    after: lower.slice(end, end + 64).replace(/^(?:'s|["'])/, ''),
  };
}
