// An ask that only mentions a failure must keep a row of its own, or a person who deals with the blocker would
// never see its question. So every doubt here is settled in favour of "no failure". All text is in lower case.
import type { Clause } from './clauses.ts';
import { anyOf, CANNOT, gap, IS, pattern } from './patterns.ts';

/** Words that make a title a decision or a piece of work, wherever they stand. */
const DECISION = anyOf([
  /(?<=^|[:,.;\]-] |please |to |you )(?:approve|review|choose|confirm|pick|decide|select|authori[sz]e|sign.off|proofread)(?<!(?:able|failed) to [a-z]{1,9})/,
  /(?:needs?|for|awaiting|awaits|requires?|wants?) (?:your |an? )?(?:approval|review|sign.off|decision|go-ahead|feedback|opinion)/,
  /(?:approval|review|decision|sign.off|confirmation) (?:needed|required|requested|request)|(?:ok|okay|safe|want me) to/,
  /post-?mortem|retrospective|runbook|proposal|heads.up|fyi|reminder|wording|which (?:one|of|should)/,
  /^(?:which|how (?:should|many|much|long)|draft|plan|add|document|write|implement|merge|decision|question|warning)/,
]);

/** What a person does about a failure, or an agent does meanwhile. A question about these is still the failure. */
const REMEDY = anyOf([
  /renew|rotate|refresh|reissue|replace|restore|restart|fix|unblock|unlock|top.up|free|clear|clean|grant|raise|bring/,
  /wait|retry|keep trying|look|check|help|re-?auth[a-z]{0,9}|log ?in|(?:can|could|would|will) (?:you|someone|somebody|anyone)/,
  /^(?:is|are|has|have|did|was|why|who|any(?:one|body)?)|what (?:now|next|happened|should i do)/,
]);

const STUCK = anyOf([
  CANNOT,
  /block(?:ed|s|ing)|stuck|stopped|stalled|halted|paused|on hold|waiting|fail(?:ed|s|ing|ure)|errors?|broken|refus[a-z]{2,3}|reject[a-z]{1,3}/,
]);

const CHOICE = anyOf([
  /(?:should|shall|may|can) (?:i|we)|do you (?:want|prefer)|would you (?:like|prefer|rather)|which (?:one|do|should)/,
  /approve|approval|confirm|your call|sign.off|(?:ok|okay) to|please (?:review|choose|pick|decide)/,
]);

/** Whether the ask is about something for a person to decide, whatever failure it mentions on the way. */
export function isDecision(title: Clause[], body: Clause[], titleShowsFailure: boolean): boolean {
  if (title.some(({ lower }) => DECISION.test(lower) || asksForChoice(lower))) return true;
  if (titleShowsFailure || title.some(({ lower }) => STUCK.test(lower) || REMEDY.test(lower))) return false;
  return body.some(({ lower }) => CHOICE.test(lower) || asksForChoice(lower));
}

/** "Switch to the mirror?" does, while "Can you renew it?" and "orders-db down?" do not. */
function asksForChoice(clause: string): boolean {
  if (!clause.endsWith('?') && !/^(?:should|shall|may) (?:i|we) /.test(clause)) return false;
  return (
    !REMEDY.test(clause) && !/(?:down|expired|full|outage|revoked|unreachable)(?: again)?\?$/.test(clause)
  );
}

const OVER = anyOf([
  /(?:is|are|was|were|been|now|since|already|got|i|we) (?:now |since |already )?(?:fixed|resolved|restored|recovered|cleared|freed)/,
  /(?:is|are|came|it's) (?:back|over)(?=$|[.,;:!]| (?:up|now|online|and|to normal))|(?:works?|working|up|green|healthy|reachable) (?:again|now)/,
  /(?:has|have|had) recovered|^(?:resolved|fixed)|no action (?:is )?(?:needed|required)|all (?:good|clear)|retry (?:succeeded|worked)/,
  /(?:i|we|already|since) (?:have |been )?(?:renewed|rotated|replaced|topped (?:it )?up|worked around)|false alarm|went through/,
]);
const NOT_YET = anyOf([/until|till|once|when|after|if|unless|whether|before|as soon as|not|nothing|never/]);
const GOES_ON = anyOf([/still|same error|did(?: not|n't) help|no luck|again since|keeps/]);

/** Whether the ask says that the trouble has ended. */
export function isOver(clauses: Clause[]): boolean {
  const ended = clauses.some(({ lower }) => {
    const at = lower.search(OVER);
    return at >= 0 && !NOT_YET.test(lower.slice(0, at));
  });
  return ended && !clauses.some(({ lower }) => GOES_ON.test(lower));
}

/** Before a sign, these make it a possibility, hearsay, or something that a piece of work is about. */
const UNREAL_BEFORE = anyOf([
  /will|would|might|going to|about to|close to|nearly|nearing|approaching|risks?|in case|if|unless|whenever|before (?:we|it|they|the)/,
  /avoids?|prevents?|handles?|handling|simulates?|mocks?|asserts?|expects?|tests? (?:for|that|of)|adds?|documents|explains|describes|should/,
  /(?:customers?|users?|client|ticket|reporter) (?:[^ ]{1,20} )?(?:says?|said|reports?|reported|complain[a-z]{0,3}|wrote|claims?)/,
]);
const DENIED_BEFORE =
  /\b(?:not|no|never|isn't|wasn't|aren't|hasn't|haven't|without|nor|neither|rather than|ruled out|no longer) (?:(?:an?|the|any|been|being|yet|seen|seeing|had|more|longer|get|getting|got|hit|sign of|due to|because of) ){0,3}$/;
const DENIED_WITHIN = pattern`(?:not|n't|never|no longer|nearly|almost|will|soon) (?:yet |been |be |being )?(?:expired?|invalid|revoked|exceeded|exhausted|reached|hit|full|used up|run out|down)\b|\b[1-9]\d?% full`;
const ANOTHER_TIME = anyOf([
  /(?<!since |until )(?:last (?:week|month|year|quarter|sprint|time))|used to|back in|previously|(?:yesterday|week|month)'s/,
  /(?<!until )(?:next (?:week|month|year|quarter))|(?:scheduled|planned) (?:for|maintenance|outage|downtime)|at this (?:rate|pace)/,
]);

/** Whether the sign that was found in a clause states what is happening now. */
export function isStated(clause: string, sign: RegExpExecArray): boolean {
  const before = clause.slice(Math.max(0, sign.index - 80), sign.index);
  const denied = DENIED_BEFORE.test(before) || DENIED_WITHIN.test(sign[0]);
  return !denied && !UNREAL_BEFORE.test(before) && !ANOTHER_TIME.test(clause);
}

const HEALTHY = anyOf([
  pattern`(?:is|are|looks?|seems?) ${IS}(?:fine|ok|okay|healthy|unaffected|not affected|green)`,
  pattern`(?:works?|worked|working|responds?) ${gap(1)}(?:fine|normally|well)|still works?`,
]);

/** Whether a clause is about something that works, whose name is therefore not the subject. */
export function isAboutWhatWorks(clause: string): boolean {
  return HEALTHY.test(clause);
}
