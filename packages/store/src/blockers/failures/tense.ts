// Tells a failure that is happening from one that is feared, denied, imagined or past. All text is in lower case.
import type { Clause } from './clauses.ts';
import { anyOf, gap, IS, pattern } from './patterns.ts';

/** Before a sign, these make it a possibility, hearsay, or something that a piece of work is about. */
const UNREAL_BEFORE = anyOf([
  /(?:will|would)(?! not)|might|going to|about to|close to|nearing|approaching|risks?|in case|if|unless|whenever|(?<!(?:fails?|failed|errors?|stopped|broke) )when(?! (?:i|we|it|[a-z]{2,20}ing) )|before (?:we|they|the)|should/,
  /avoids?|prevents?|handles?|handling|simulates?|mocks?|asserts?|expects?|(?:a|new) tests? (?:for|that|of)|adds|explains|describes|(?:it|now) (?:maps|retries|returns an?)/,
  /(?:customers?|users?|ticket|reporter) (?:[^ ]{1,20} )?(?:says?|said|reports?|reported|complain[a-z]{0,3}|wrote|claims?)/,
]);

const DENIED_BEFORE =
  /\b(?:not|no|never|isn't|wasn't|aren't|hasn't|haven't|without|nor|neither|rather than|ruled out|no longer|nearly|almost) (?:(?:an?|the|any|been|being|yet|seen|seeing|had|more|longer|get|getting|got|hit|sign of|due to|because of) ){0,3}(?:rate[ -])?$/;
const DENIED_WITHIN =
  /(?:not|n't|never|no longer|nearly|almost|will|soon) (?:yet |been |be |being )?(?:expired?|invalid|revoked|exceeded|exhausted|reached|hit|full|used up|run out|down)\b|\b[1-9]\d?% full/;

const ANOTHER_TIME = anyOf([
  /(?<!since |until |worked |working )last (?:week|month|year|quarter|sprint|time)|back in|previously|(?:was|were) down for|in the (?:past|spring|summer|autumn|winter)|(?:yesterday|week|month)'s (?:outage|incident|errors?)/,
  /(?<!until )next (?:week|month|year|quarter)|(?:scheduled|planned) (?:for|maintenance|outage|downtime)|at this (?:rate|pace)/,
]);

/** Whether the sign that was found in a clause states what is happening now. */
export function isStated(clause: string, sign: RegExpExecArray): boolean {
  const before = clause.slice(Math.max(0, sign.index - 80), sign.index);
  const denied = DENIED_BEFORE.test(before) || DENIED_WITHIN.test(sign[0]);
  return !denied && !UNREAL_BEFORE.test(before) && !ANOTHER_TIME.test(clause);
}

const OVER = anyOf([
  /(?:is|are|was|were|been|now|since|already|got|i|we) (?:now |since |already )?(?:fixed|resolved|restored|recovered|cleared|freed)/,
  /(?:is|are|came|it's) (?:back|over)(?=$|[.,;:!]| (?:up|now|online|and|to normal))|(?:works?|working|up|green|healthy|reachable) (?:again|now)/,
  /(?:has|have|had|it|and) recovered|^(?:resolved|fixed)|no action (?:is )?(?:needed|required)|all (?:good|clear)|retr(?:y|ies) (?:succeeded|worked)|new one works/,
  /(?:i|we|already|since) (?:have |been )?(?:renewed|rotated|replaced|topped (?:it )?up|worked around)|false alarm/,
  /(?:errors|failures|timeouts|\d{3}s) (?:have )?(?:stopped|ended|cleared)|nothing is (?:failing|broken|blocked)|(?:i am|i'm|we are) not blocked/,
]);
const NOT_YET = anyOf([/until|till|once|when|after|if|unless|whether|before|as soon as|not|nothing|never/]);
const GOES_ON = anyOf([
  /still (?!want|need to)[a-z0-9]{1,20}|same error|did(?: not|n't) help|no luck|again since|keeps/,
]);

/** Whether the ask says that the trouble has ended. */
export function isOver(clauses: Clause[]): boolean {
  const ended = clauses.some(({ lower }) => {
    const at = lower.search(OVER);
    return at >= 0 && !NOT_YET.test(lower.slice(0, at));
  });
  return ended && !clauses.some(({ lower }) => !lower.endsWith('?') && GOES_ON.test(lower));
}

const HEALTHY = anyOf([
  pattern`(?:is|are|looks?|seems?) ${IS}(?:fine|ok|okay|healthy|unaffected|not affected|green)`,
  pattern`(?:works?|worked|working|responds?|resolves?) ${gap(1)}(?:fine|normally|well)|still works?|(?:answers|works)(?=\.?$)`,
]);

/** Whether a clause is about something that works, whose name is therefore not the subject. */
export function isAboutWhatWorks(clause: string): boolean {
  return HEALTHY.test(clause);
}
