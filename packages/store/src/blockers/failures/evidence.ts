import { type Clause, clausesOf, plain } from './clauses.ts';
import { isAboutWhatWorks, isDecision, isOver, isStated } from './no-failure.ts';
import { ANY_SIGN, SIGNS } from './signs.ts';
import type { FailureSort } from './sorts.ts';

export interface WeighedClause extends Clause {
  /** Whether the clause states a failure, which makes the names in it the likelier subjects. */
  failing: boolean;
}

/** The sort of failure that an ask shows, and the clauses in which to look for its subject. */
export interface Evidence {
  sort: FailureSort;
  clauses: WeighedClause[];
}

export function evidenceIn(title: string, body: string): Evidence | undefined {
  const [plainTitle, plainBody] = [plain(title), plain(body)];
  if (!ANY_SIGN.test(plainTitle.toLowerCase()) && !ANY_SIGN.test(plainBody.toLowerCase())) return undefined;

  const [inTitle, inBody] = [clausesOf(plainTitle, true), clausesOf(plainBody, false)];
  const all = [...inTitle, ...inBody];
  const ranks = all.map(({ lower }) => rankOfSign(lower));
  const sort = SIGNS[Math.min(...ranks)]?.sort;
  if (!sort) return undefined;

  const clauses = all.map((clause, at) => ({ ...clause, failing: ranks[at] !== Infinity }));
  const titleShowsFailure = clauses.some((clause) => clause.inTitle && clause.failing);
  if (isDecision(inTitle, inBody, titleShowsFailure) || isOver(all)) return undefined;
  return { sort, clauses: clauses.filter(({ failing, lower }) => failing || !isAboutWhatWorks(lower)) };
}

/** The place in `SIGNS` of the most telling sign that a clause states, or Infinity if it states none. */
function rankOfSign(clause: string): number {
  if (!ANY_SIGN.test(clause)) return Infinity;
  const rank = SIGNS.findIndex(({ sign }) => {
    const found = sign.exec(clause);
    return found && isStated(clause, found);
  });
  return rank < 0 ? Infinity : rank;
}
