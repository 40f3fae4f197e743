import { CANNOT, CREDENTIAL, DOWN, IS, pattern } from '../patterns.ts';

/** The part that a name plays in its clause, judged by the words on each side of it. */
export type Role =
  | 'blamed' // "the X token", "X is down", "cannot reach X"
  | 'involved' // "401 from X", "push to X", "X says", or X at the start
  | 'mentioned';

const OWNED = `(?:${CREDENTIAL}|apis?|account|quota|credits?|balance|budget|billing|(?:rate|request|usage).limits?|cert|certificate|licen[cs]e|dns|outage|service|server|endpoint|cluster|host|gateway|registry|broker|mirror|proxy|allowance|subscription|plan|cap|limit)`;
const KIND =
  '(?:(?:access|personal|auth|bot|app|admin|secret|signing|webhook|ssh|deploy|refresh|client|tls|ssl|daily|monthly|staging|production|prod|sandbox|test|live|search|rest|secondary|pull|integration|publish|sso|robot|service|user|login|write|read|upload|push|ci|oauth) ){0,3}';

const BLAMED_BY_WHAT_FOLLOWS = [
  pattern`^ ${KIND}${OWNED}\b`,
  pattern`^ ${IS}(?:${DOWN}|out of|over quota|limiting|turn(?:s|ing) away|rate.limiting|throttl(?:es|ing)|overloaded)\b`,
  pattern`^ ${IS}(?:rejects|rejecting|refuses|refusing|(?:rejected|refused|throttled|rate.limited|revoked) (?:my|our|the|me|us))\b`,
  pattern`^ ${IS}(?:return|answer|respond|repl|giv|gave)[a-z]{0,4} (?:with )?(?:an? )?(?:http )?[45]\d\d`,
  /^ (?:says|answers|replies|responds|error \d{3,6})\b/,
  /^ (?:does not|doesn't|no longer|won't|stopped) (?:resolv|respond|answer|accept)/,
];
const BLAMED_BY_WHAT_PRECEDES = pattern`(?:${CANNOT} (?:reach|resolve)|connect(?:ing|ions?)? to|(?:authenticat[a-z]{1,3}|log ?in|sign ?in) (?:to|with|against|at)|(?:throttled|limited|rejected|refused) by|(?:[45]\d\ds?|unauthorized|answer|response|reply) from|out of|enotfound|eai_again|econnrefused|lookup|resolve host:?|host=|server at|host name) ?(?:the )?$`;

const INVOLVED_BY_WHAT_FOLLOWS =
  /^(?::| (?:is|has|will not|won't|no longer|tells|shows|prints|sends|declines|error|err|says|said|reports|returns?|returned|answers|answered|responds|responded|gives|replies|keeps|calls?|requests?|cli|sdk|client|app|workspace|org|instance)\b)/;
const INVOLVED_BY_WHAT_PRECEDES =
  /\b(?:from|to|by|with|for|at|on|in|into|against|through|via|of|calling|call|query|querying|use|runs|owns|hit|hitting|up) (?:the |our |my )?$/;

export function roleBetween(before: string, after: string): Role {
  if (BLAMED_BY_WHAT_FOLLOWS.some((blame) => blame.test(after)) || BLAMED_BY_WHAT_PRECEDES.test(before))
    return 'blamed';
  return !before || INVOLVED_BY_WHAT_FOLLOWS.test(after) || INVOLVED_BY_WHAT_PRECEDES.test(before)
    ? 'involved'
    : 'mentioned';
}
