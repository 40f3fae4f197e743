import { anyOf, wordSet } from '../patterns.ts';
import type { FailureSort } from '../sorts.ts';
import { credential, license, lock, noCredential, permission } from './access.ts';
import { connections, disk, funds, memory, quota, rateLimit } from './limits.ts';
import { certificate, dns, unreachable } from './network.ts';
import type { Signs } from './sign.ts';

/**
 * An ask often shows several sorts, as in "Cannot connect: certificate has expired" or "403: rate limit exceeded".
 * So a cause comes before the sorts that it can look like, and the first that matches decides.
 */
const BY_PRECEDENCE: [FailureSort, Signs][] = [
  ['disk', disk],
  ['memory', memory],
  ['certificate', certificate],
  ['dns', dns],
  ['connections', connections],
  ['license', license],
  ['quota', funds],
  ['rate-limit', rateLimit],
  ['quota', quota],
  ['credential', credential],
  ['no-credential', noCredential],
  ['permission', permission],
  ['unreachable', unreachable],
  ['lock', lock],
];

export interface Rule {
  sort: FailureSort;
  sign: RegExp;
  sure?: boolean;
  /** What the ask must speak of for the sign to count. */
  topic?: RegExp;
}

type CuedRule = Rule & { signs: Signs };

/** Every sign, the most telling first. */
const RULES: CuedRule[] = [
  ...BY_PRECEDENCE.map(([sort, signs]) => ({ sort, signs, sign: anyOf(signs.sure), sure: true })),
  ...BY_PRECEDENCE.flatMap(([sort, signs]) =>
    signs.likely ? { sort, signs, sign: anyOf(signs.likely) } : [],
  ),
  ...BY_PRECEDENCE.flatMap(([sort, signs]) => {
    const { onTopic } = signs;
    return onTopic ? { sort, signs, sign: anyOf(onTopic.signs), topic: anyOf([onTopic.topic]) } : [];
  }),
];

const CUE_LENGTH = 4;
/** A longer word may be several in one, such as `NoCredentialsError`, with its cue in the middle. */
const LONGEST_PLAIN_WORD = 11;

const SIGNS_BY_CUE = new Map<string, Signs[]>();
for (const [, signs] of BY_PRECEDENCE)
  for (const word of wordSet(signs.cues)) {
    const cue = word.slice(0, CUE_LENGTH);
    SIGNS_BY_CUE.set(cue, [...(SIGNS_BY_CUE.get(cue) ?? []), signs]);
  }

/** The rules that can apply to a text in lower case. For most asks there are none, and this is all that they cost. */
export function rulesFor(text: string): Rule[] {
  const cued = new Set<Signs>();
  for (const word of text.match(/[a-z]+|\d+/g) ?? []) {
    const lastStart = word.length > LONGEST_PLAIN_WORD ? word.length - CUE_LENGTH : 0;
    for (let start = 0; start <= lastStart; start++)
      for (const signs of SIGNS_BY_CUE.get(word.slice(start, start + CUE_LENGTH)) ?? []) cued.add(signs);
  }
  return cued.size === 0
    ? []
    : RULES.filter(({ signs, topic }) => cued.has(signs) && (!topic || topic.test(text)));
}
