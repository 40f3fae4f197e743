// Every pattern in this folder runs on text that an agent wrote. To keep the cost linear in the text's length,
// a repetition either has an upper bound or starts at a place where it can start only once.

/** Matches any of the patterns, from the start of a word to the end of one. `_` separates words, as in codes. */
export function anyOf(patterns: readonly (RegExp | string)[], flags = ''): RegExp {
  const sources = patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source));
  return new RegExp(`(?<![a-z0-9])(?:${sources.join('|')})(?![a-z0-9])`, flags);
}

/** A pattern that is built from shared parts. */
export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(strings, ...parts));
}

/** The words of a list that is separated by white space. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Up to this many words of any kind, each with the space after it. */
export function gap(words: number): string {
  return `(?:[^ ,]{1,60} ){0,${words}}`;
}

export const CANNOT =
  "(?:cannot|can't|can not|could not|couldn't|unable to|fail(?:ed|s|ing)? to|can no longer)";

export const CREDENTIAL =
  '(?:tokens?|credentials?|creds|(?:api)?keys?|passwords?|secrets?|pat|logins?|sessions?|auth|authentication|oauth)';

/** What agents say of something that does not answer. */
export const DOWN =
  '(?:down|dead|offline|switched off|unreachable|unavailable|unresponsive|not (?:responding|reachable|answering|accepting connections))';

/** The words between a thing and what is said of it: "is", "seems to be", "has just been", or none. */
export const IS =
  '(?:(?:is|are|was|were|has|have|had|been|got|gets|went|seems?|appears?|looks?|to|be|being|keeps?|getting|now|still|just|already|apparently|probably|completely|currently|temporarily|also|again|almost|all) ){0,4}';

/** What agents say of a credential or a certificate that is no good. */
export const REFUSED =
  "(?:expired|invalid|revoked|rejected|refused|denied|disabled|deactivated|suspended|lapsed|ran out|stale|dead|wrong|incorrect|bad|(?:not|isn't) (?:valid|accepted|working|recogni[sz]ed)|no longer (?:valid|good|works?|working|accepted|authenticates)|stopped working|(?:does not|doesn't|do not|don't) work)";
