import type { Evidence, WeighedClause } from '../evidence.ts';
import type { FailureSort } from '../sorts.ts';
import { environmentsIn } from './environments.ts';
import { type Form, type Mention, mentionsIn } from './mentions.ts';
import { subjectOf } from './names.ts';
import { type Role, roleBetween } from './roles.ts';
import { around } from './words.ts';

/** What one mention counts for. It counts for one more in a clause that states the failure. */
const WEIGHTS: Record<Form, Record<Role, number>> = {
  host: { blamed: 9, involved: 6, mentioned: 6 },
  code: { blamed: 6, involved: 5, mentioned: 5 },
  identifier: { blamed: 6, involved: 1, mentioned: 0 },
  name: { blamed: 5, involved: 2, mentioned: 1 },
  address: { blamed: 4, involved: 3, mentioned: 3 },
  word: { blamed: 2, involved: 0, mentioned: 0 },
};

/** A lone capitalised word somewhere in the text is not enough. */
const ENOUGH = 2;

/** Where an agent ran. It is the subject only if it is the thing that cannot be reached. */
const WORKPLACE =
  /^(?:[a-z]+-)?(?:runner|worker|agent|node|pod|job|run|build|task|shard|batch|bot)s?-?[a-z]?\d/;
const OF_THE_NETWORK: FailureSort[] = ['unreachable', 'dns', 'certificate'];

/** Credentials that a service issues apart from its usual token, and that fail apart from it. */
const SEPARATE_CREDENTIALS = [
  ['webhook', /webhook[ _](?:signing[ _])?secret|signing[ _]secret/],
  ['ssh', /publickey|(?:ssh|deploy)[ _]key/],
] as const;

interface Candidate {
  name: string;
  weight: number;
  /** The weight of its best mention. */
  best: number;
  environments: Set<string>;
  clauses: Set<WeighedClause>;
}

/** The host or service that failed, if one stands out from the others that the ask names. */
export function serviceIn({ sort, clauses }: Evidence): string | undefined {
  const [first, second] = candidatesIn(clauses, sort).sort((a, b) => b.weight - a.weight);
  if (!first || first.weight < ENOUGH || first.weight === second?.weight) return undefined;

  const about = clauses.filter((clause) => clause.failing || clause.inTitle || first.clauses.has(clause));
  const [environment, another] = first.environments.size ? first.environments : environmentsIn(clauses);
  if (another) return undefined;

  const credential =
    sort === 'credential' &&
    SEPARATE_CREDENTIALS.find(([, sign]) => about.some(({ lower }) => sign.test(lower)));
  return subjectOf({ name: credential ? `${first.name} ${credential[0]}` : first.name, environment });
}

function candidatesIn(clauses: WeighedClause[], sort: FailureSort): Candidate[] {
  const candidates = new Map<string, Candidate>();
  for (const clause of clauses)
    for (const mention of mentionsIn(clause)) {
      const weight = weigh(mention, clause, sort);
      if (!weight) continue;
      const key = mention.name.replaceAll('-', '');
      const candidate = candidates.get(key) ?? {
        name: mention.name,
        weight: 0,
        best: 0,
        environments: new Set(),
        clauses: new Set(),
      };
      candidates.set(key, candidate);
      candidate.best = Math.max(candidate.best, weight);
      candidate.clauses.add(clause);
      // Repeating a name adds little, so that a name in every line of a log does not outweigh the host that failed.
      candidate.weight = candidate.best + Math.min(candidate.clauses.size - 1, 2) / 2;
      if (mention.environment) candidate.environments.add(mention.environment);
    }
  return [...candidates.values()];
}

function weigh(mention: Mention, clause: WeighedClause, sort: FailureSort): number {
  const { before, after } = around(clause, mention.start, mention.end);
  const role = roleBetween(before, after);
  if (WORKPLACE.test(mention.name) && !(role === 'blamed' && OF_THE_NETWORK.includes(sort))) return 0;
  const weight = WEIGHTS[mention.form][role];
  return weight && weight + (clause.failing ? 1 : 0);
}
