import { anyOf } from '../patterns.ts';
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
  ['lock', lock],
  ['unreachable', unreachable],
];

export interface Rule {
  sort: FailureSort;
  sign: RegExp;
  sure?: boolean;
  /** What the ask must speak of for the sign to count. */
  topic?: RegExp;
}

/** Every sign, the most telling first. */
export const RULES: Rule[] = [
  ...BY_PRECEDENCE.map(([sort, { sure }]) => ({ sort, sign: anyOf(sure), sure: true })),
  ...BY_PRECEDENCE.flatMap(([sort, { likely }]) => (likely ? { sort, sign: anyOf(likely) } : [])),
  ...BY_PRECEDENCE.flatMap(([sort, { onTopic }]) =>
    onTopic ? { sort, sign: anyOf(onTopic.signs), topic: anyOf([onTopic.topic]) } : [],
  ),
];

/** Finds a sign of any sort in one pass, which is all that most asks cost. */
export const ANY_SIGN = anyOf(
  BY_PRECEDENCE.flatMap(([, { sure, likely = [], onTopic }]) => [
    ...sure,
    ...likely,
    ...(onTopic?.signs ?? []),
  ]),
);
