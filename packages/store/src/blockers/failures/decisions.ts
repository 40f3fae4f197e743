// An ask that only mentions a failure must keep a row of its own, or the person who deals with the blocker would
// never see its question. The test is whether the question would go away with the failure.
import type { WeighedClause } from './clauses.ts';
import { anyOf, CANNOT, pattern } from './patterns.ts';

/** These make a title a decision, whatever else it says. */
const DECISION = anyOf([
  /(?<=^|[:,.;\]-] |please |you )(?:approve|review|choose|confirm|pick|decide|select|authori[sz]e|sign.off|proofread|check my)/,
  /(?:needs?|for|awaiting|awaits|requires?|wants?) (?:your |an? )?(?:[a-z']{1,12} )?(?:approval|review|sign.off|go-ahead|feedback|opinion|ok|okay)|needs? (?:your )?permission to/,
  /(?:approval|review|sign.off|confirmation) (?:needed|required|requested|request)|decision|decide/,
  /^(?:which|how (?:should|many|much)|who should|what (?:should(?! i do)|does .{1,80} mean)|post-?mortem|heads.up|fyi)|which (?:one|of|should)/,
]);

/** What happens to one person is not the fleet's obstacle, even if it has the same service in it. */
const ABOUT_A_PERSON =
  /^(?:an? |one |the )?(?:customer|user|employee)s? (?:#?\d+ )?(?:cannot|can't|says?|reports?|wants?|asks?|gets?)\b/;

/** These make it a piece of work, unless it says that the work is stuck. */
const PIECE_OF_WORK = anyOf([
  /post-?mortem|retrospective|runbook|proposal|reminder|wording|(?:unit|new) (?:test|alert)|flaky|next (?:month|quarter|year)|(?:is|are) ready|to (?:approve|review|choose|confirm)/,
  /^(?:draft|plan|add|document|write|implement|merge|set|schedule|close|design|idea|suggestion)(?= )/,
]);

const STUCK = anyOf([
  CANNOT,
  /block(?:ed|s|ing)|stuck|stop(?:s|ped)|stalled|halted|paused|on hold|waiting|fail(?:ed|s|ing|ure)|errors?|broken|crash(?:es|ed)|aborted/,
  /refus[a-z]{2,3}|reject[a-z]{1,3}|(?:will|did|does|was|were|are) not|won't|never|incomplete|need help/,
]);

/** A question that asks for leave or for a choice, as opposed to one that asks for help or for news. */
const ASKS_FOR_LEAVE =
  /\b(?:(?:should|shall|may) (?:i|we)|(?:ok|okay|safe|want me) to|do you (?:want|prefer)|would you (?:like|prefer|rather))\b|^should\b/;
const ASKS_FOR_HELP =
  /(?:^|[:,] )(?:is|are|has|have|did|does|do|was|were|why|who|whose|where|when|what|how|any(?:one|body)?|can|could|would|will|please)\b(?!.{0,80}\b(?:acceptable|worth|better|okay|ok|enough)\b)/;

/** What is done about a failure. To ask whether to do it is still to report the failure. */
const REMEDY = anyOf([
  /renew|rotate|refresh|reissue|restart|unblock|(?:force-)?unlock|top.up|free (?:up|some)|evict|break the/,
  /wait|keep (?:trying|going|waiting|retrying)|try (?:again )?later|back off|slow down|stagger|run fewer|(?:lower|reduce) (?:the |my )?concurrency/,
  /^(?:[^ ]{1,60} ){1,3}(?:down|expired|full|outage|revoked|unreachable)(?: again)?(?=\?$)/,
]);

/** What cannot be undone, or costs money, is a decision even when a failure is the reason for it. */
const WEIGHTY = anyOf([
  /drop|delete|truncate|wipe|purge|prune|destroy|refund|pay|buy|cancel|switch|migrate|disable|roll back|[$€£]\d+/,
]);

const ASKS_FOR_APPROVAL = anyOf([
  /approve|approval|confirm|your call|sign.off|please (?:review|choose|pick|decide)|which (?:one|of|do|should)|i (?:suggest|propose|recommend)/,
]);

const OWN_WORK_IS_STUCK = anyOf([
  pattern`(?:i|my [a-z ]{1,30}) (?:${CANNOT}|fail(?:s|ed)?|have not been able)|i (?:get|am getting|keep getting)`,
  /(?:i am|i'm|(?:my [a-z ]{1,30}|mine) (?:is|are|was|were|gets?|keeps?)) (?:being |getting )?(?:blocked|stuck|refused|rejected|denied|throttled)/,
]);

/** Whether the ask is about something for a person to decide, whatever failure it mentions on the way. */
export function isDecision(clauses: WeighedClause[], hasSureSign: boolean): boolean {
  const title = clauses.filter(({ inTitle }) => inTitle);
  const body = clauses.filter(({ inTitle }) => !inTitle);
  const says = (some: WeighedClause[], words: RegExp): boolean => some.some(({ lower }) => words.test(lower));

  if (says(title, DECISION) || says(title, ABOUT_A_PERSON)) return true;
  if (title.some(({ lower }) => isChoice(lower)))
    return says(title, WEIGHTY) || !says(body, OWN_WORK_IS_STUCK);
  if (says(title, PIECE_OF_WORK) && !says(title, STUCK)) return true;

  const isAsked = (clause: string): boolean => ASKS_FOR_LEAVE.test(clause) || ASKS_FOR_APPROVAL.test(clause);
  if (body.some(({ lower }) => WEIGHTY.test(lower) && isAsked(lower))) return true;

  // Under a title that plainly reports a failure, any other question in the body only asks what to do meanwhile.
  const reportsFailure = hasSureSign && (says(title, STUCK) || title.some(({ failing }) => failing));
  return !reportsFailure && (says(body, ASKS_FOR_APPROVAL) || body.some(({ lower }) => isChoice(lower)));
}

/** "Switch to the mirror?" is one, while "Can you renew it?" and "Should I wait?" are not. */
function isChoice(clause: string): boolean {
  const asksForLeave = ASKS_FOR_LEAVE.test(clause);
  if (!asksForLeave && !clause.endsWith('?')) return false;
  if (WEIGHTY.test(clause)) return true;
  return !REMEDY.test(clause) && (asksForLeave || !ASKS_FOR_HELP.test(clause));
}
