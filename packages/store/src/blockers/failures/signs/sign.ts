import { pattern } from '../patterns.ts';

/** The ways in which one sort of failure shows in a clause, in lower case, from the surest to the least sure. */
export interface Signs {
  /**
   * The signs are tried only on an ask with a word that starts like one of these, since trying them all on every
   * ask would slow posting. So each sign, or its topic, must have such a word.
   */
  cues: string;
  /** What tools print, and what agents say outright. */
  sure: RegExp[];
  /** What has other meanings too, such as the status 403, and so counts only if no sure sign of any sort does. */
  likely?: RegExp[];
  /** What counts only if the ask speaks of the topic somewhere: "Please renew the token. It was revoked." */
  onTopic?: { topic: RegExp; signs: RegExp[] };
}

/** An HTTP status, as opposed to "PR #401", "order 503" or "$429". */
export function status(codes: string): RegExp {
  const notAfter = String.raw`(?<![#$€£/.,-]|(?:pr|issue|order|ticket|invoice|account|item|run|job|build|line|row|batch|id|step|process) )`;
  const notBefore = String.raw`(?![.,-]\d|%| (?:rows|files|items|records|users|ms|seconds|minutes|times|tries|tests|pages|[kmg]b)\b)`;
  return pattern`(?:http|e)?(?=${codes})${notAfter}(?:${codes})(?:s|'s)?${notBefore}`;
}
