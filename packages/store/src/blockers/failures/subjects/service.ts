import type { WeighedClause } from '../clauses.ts';
import type { Evidence } from '../evidence.ts';
import type { FailureSort } from '../sorts.ts';
import { PROVIDERS, senderOf } from './aliases.ts';
import { environmentsIn, isRegion, regionIn } from './environments.ts';
import { type Mention, mentionsIn } from './mentions.ts';
import { subjectOf } from './names.ts';
import type { Form } from './reading.ts';
import { type Role, roleBetween } from './roles.ts';
import { around } from './words.ts';

/** What a mention counts for. It counts for more in the title, and in a clause that states the failure. */
const WEIGHTS: Record<Form, Record<Role, number>> = {
  host: { blamed: 9, involved: 7, mentioned: 7 },
  code: { blamed: 6, involved: 5, mentioned: 5 },
  server: { blamed: 6, involved: 4, mentioned: 3 },
  identifier: { blamed: 6, involved: 2, mentioned: 1.5 },
  name: { blamed: 5, involved: 3.25, mentioned: 1.5 },
  address: { blamed: 4.5, involved: 4.5, mentioned: 4.5 },
  opening: { blamed: 3, involved: 1.25, mentioned: 1 },
  word: { blamed: 2, involved: 0.25, mentioned: 0 },
};

/** What a subject needs. A capitalised word that only stands somewhere in the text has less. */
const ENOUGH = 2;

/** Where an agent ran. It is the subject only of what can happen to a machine. */
const WORKPLACE =
  /^(?:[a-z]+-)?(?:runner|worker|agent|node|pod|job|run|build|task|shard|batch|bot|ci)s?-?[a-z]?\d/;
const OF_A_MACHINE: FailureSort[] = ['unreachable', 'dns', 'certificate'];

/** Such a host can be down by itself, but shares its credentials and its limits with the whole service. */
const WAY_INTO_AN_ACCOUNT =
  /^(?:app|login|console|dashboard|smtp(?=\.(?:sendgrid|mailgun|postmarkapp)))\.([a-z0-9-]+)\.[a-z]+$/;

/** Every cloud has a quota of these, so they name something only along with the cloud. */
const PROCESSORS = /^(?:vcpus?|cores?|gpus?)$/;

interface WeighedMention {
  mention: Mention;
  clause: WeighedClause;
  weight: number;
}

/** The host or service that failed, if one stands out from the others that the ask names, in any of `forms`. */
export function serviceIn({ sort, clauses }: Evidence, forms?: Form[]): string | undefined {
  const all = clauses.flatMap((clause) =>
    mentionsIn(clause).map((mention) => ({ mention, clause, weight: weigh(mention, clause, sort) })),
  );
  const mentions = heaviest(
    all.filter(({ mention, weight }) => weight && (!forms || forms.includes(mention.form))),
  );
  const text = clauses.map(({ lower }) => lower).join('\n');
  const found = mentions ? nameOf(mentions, all) : senderOf(text);
  if (!found) return undefined;
  const name = OF_A_MACHINE.includes(sort) ? found : found.replace(WAY_INTO_AN_ACCOUNT, '$1');

  const [environment, another] = environmentsOf(mentions ?? [], clauses);
  if (another) return undefined;

  const part = partOf(sort, text);
  return subjectOf({ name: part && !name.includes(part) ? `${name} ${part}` : name, environment });
}

/** The part of a service that fails apart from the rest: one of its credentials, or one of its regions. */
function partOf(sort: FailureSort, text: string): string | undefined {
  if (!sort.endsWith('credential')) return regionIn(text);
  if (/webhook[ _](?:signing[ _])?secret|signing[ _]secret/.test(text)) return 'webhook';
  return /publickey|(?:ssh|deploy)[ _]key/.test(text) ? 'ssh' : undefined;
}

function weigh(mention: Mention, clause: WeighedClause, sort: FailureSort): number {
  const { before, after } = around(clause, mention.start, mention.end);
  const role = roleBetween(before, after);
  // In `'agent'@'10.1.2.9'`, the address is the caller's.
  if (isRegion(mention.name) || before.endsWith("'@")) return 0;
  if (PROVIDERS.has(mention.name) && !sort.endsWith('credential')) return 0;
  if (WORKPLACE.test(mention.name) && !(role === 'blamed' && OF_A_MACHINE.includes(sort))) return 0;
  const weight = WEIGHTS[mention.form][role];
  // In "Cannot finish the Salesforce export", the name describes the work, and anything may have failed.
  const isTopic = clause.inTitle && !before.endsWith('the ');
  return weight && weight + (clause.failing ? 1 : 0) + (isTopic ? 0.5 : 0);
}

/** The mentions of the thing that weighs most, the best first, unless another weighs the same. */
function heaviest(mentions: WeighedMention[]): WeighedMention[] | undefined {
  const things = new Map<string, WeighedMention[]>();
  for (const weighed of mentions.toSorted((a, b) => b.weight - a.weight)) {
    const key = weighed.mention.name.replaceAll('-', '');
    if (things.has(key)) things.get(key)?.push(weighed);
    else things.set(key, [weighed]);
  }
  // Repeating a name adds little, so that one in every line of a log does not outweigh the host that failed.
  const weightOf = (thing: WeighedMention[] = []): number =>
    (thing[0]?.weight ?? 0) + (thing.length > 1 ? 0.75 : 0);
  const [first, second] = [...things.values()].sort((a, b) => weightOf(b) - weightOf(a));
  return weightOf(first) >= ENOUGH && weightOf(first) > weightOf(second) ? first : undefined;
}

/** An ask that speaks of Zendesk shows that the "acme" in `acme.zendesk.com` is a tenant, and not the service. */
function nameOf(mentions: WeighedMention[], all: WeighedMention[]): string | undefined {
  const best = mentions[0]?.mention;
  if (best && PROCESSORS.test(best.name)) {
    const names = all.map(({ mention }) => (mention.name === 'ec2' ? 'aws' : mention.name));
    const provider = names.find((name) => PROVIDERS.has(name));
    return provider && `${provider} ${best.name.startsWith('g') ? 'gpu' : 'vcpu'}`;
  }
  const owner = best?.owner;
  return owner && all.some(({ mention }) => mention.name === owner.name) ? owner.host : best?.name;
}

/** What the name itself says counts first, then the clauses that the name is in, and then the rest of the ask. */
function environmentsOf(mentions: WeighedMention[], clauses: WeighedClause[]): string[] {
  const inName = new Set(mentions.flatMap(({ mention }) => mention.environment ?? []));
  if (inName.size) return [...inName];
  const beside = environmentsIn([...new Set(mentions.map(({ clause }) => clause))]);
  return beside.length ? beside : environmentsIn(clauses);
}
