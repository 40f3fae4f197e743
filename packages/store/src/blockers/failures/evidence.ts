import { clausesOf, plain, type WeighedClause } from './clauses.ts';
import { isDecision } from './decisions.ts';
import { type Rule, rulesFor } from './signs/index.ts';
import type { FailureSort } from './sorts.ts';
import { isAboutWhatWorks, isOver, isStated } from './tense.ts';

/** The sort of failure that an ask shows, and the clauses in which to look for its subject. */
export interface Evidence {
  sort: FailureSort;
  clauses: WeighedClause[];
}

export function evidenceIn(title: string, body: string): Evidence | undefined {
  const [plainTitle, plainBody] = [plain(title), plain(body)];
  const whole = `${plainTitle}\n${plainBody}`.toLowerCase();
  const rules = rulesFor(whole);
  if (rules.length === 0) return undefined;

  const all = [...clausesOf(plainTitle, true), ...clausesOf(plainBody, false)];
  const stated = all.map(({ lower }) => firstStated(rules, lower));
  const { sort, sure = false } = rules.find((rule) => stated.includes(rule)) ?? {};
  if (!sort || hasOnlyANumber(rules, whole)) return undefined;

  const clauses = all.map(({ text, lower, inTitle }, at) => ({
    text,
    lower,
    inTitle,
    failing: !!stated[at],
  }));
  if (isDecision(clauses, sure) || isOver(clauses)) return undefined;
  return { sort, clauses: clauses.filter(({ failing, lower }) => failing || !isAboutWhatWorks(lower)) };
}

const LIKE_A_STATUS = /\b[45]\d\d\b/g;
const TALK_OF_REQUESTS =
  /http|api|status|code|error|fail|call|request|respon|answer|return|repl|giv|gave|get|got|says|from|every|each|token|login|\w\.\w/;

/** In "Room 401", nothing but the number looks like a failure. */
function hasOnlyANumber(rules: Rule[], text: string): boolean {
  if (TALK_OF_REQUESTS.test(text)) return false;
  const words = text.replace(LIKE_A_STATUS, '');
  return !rules.some(({ sign }) => sign.test(words));
}

function firstStated(rules: Rule[], clause: string): Rule | undefined {
  return rules.find(({ sign }) => {
    const found = sign.exec(clause);
    return found && isStated(clause, found);
  });
}
