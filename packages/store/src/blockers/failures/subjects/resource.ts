import type { WeighedClause } from '../clauses.ts';
import type { Evidence } from '../evidence.ts';
import { pattern } from '../patterns.ts';
import { ENGINES, isWellKnown } from './aliases.ts';
import { environmentCalled, environmentsIn } from './environments.ts';
import { isHost } from './hosts.ts';
import { subjectOf } from './names.ts';
import { canQualify } from './ordinary-words.ts';
import { around, type Word, wordsOf } from './words.ts';

const KINDS =
  'bucket|folder|directory|drive|repo|repository|table|relation|view|schema|dataset|database|collection|namespace|project|channel|secret|queue|topic|spreadsheet|sheet|document|page|board|calendar|mailbox|space|workspace|vault|index|branch|model|lease|lock';
const KIND = pattern`^(?:${KINDS})$`;
const KIND_BEFORE = pattern`\b(${KINDS}):? $`;
const KIND_AFTER = pattern`^ (?:s3 |gcs |shared )?(${KINDS})\b`;
const IN_QUOTES = `["']([^"' ]{1,40} [^"']{1,80})["']`;
const QUOTED = new RegExp(`\\b(?:${KINDS}) ${IN_QUOTES}|${IN_QUOTES} (?:${KINDS})\\b`, 'g');
const OBJECT_OF_ACCESS =
  /\b(?:to|on|of|for|from|in|into|read|write|list|open|access|query|acquire|me|reading|writing|listing|opening|accessing|querying) (?:the )?$/;

/** Ways of writing a resource that leave no doubt. The first group is its name. */
const ADDRESSES = [
  /^(?:s3a?:\/\/|gs:\/\/|arn:aws:s3:::)([^/]+)/,
  /^https:\/\/storage\.googleapis\.com\/(?:(?:\w+\/)?storage\/v1\/b\/)?([^/]+)/,
  /^(?:https:\/\/)?([^/]+?)\.s3[\w.-]{0,30}\.amazonaws\.com/,
  /^(arn:aws:(?!iam|sts)[^*]+)/,
  /(?:github|gitlab|bitbucket|huggingface)\.[a-z.]{2,40}[/:](?:repos\/)?([\w.-]+\/[\w.-]+)/,
  /^(#[a-z][\w-]*)$/,
  /(?:^|\/)([\w-]+\/[\w-]+\.tfstate)$/,
];

/** Each machine has its own of these, so two agents that are kept out of one do not share an obstacle. */
const ON_EVERY_MACHINE = /^\/(?:tmp|run|var\/(?:run|lock|cache|lib\/(?:dpkg|apt)))\//;

/** Who was refused, as opposed to what they were refused. */
const PRINCIPAL = /\b(?:user|role|account|as|principal|identity|denied to|bot|by):? $/;

/** A name that is found in a surer way makes those found in the other ways irrelevant. */
const CERTAINTY = { address: 4, nameOfItsKind: 3, wordOfItsKind: 2, shape: 1 };

interface Resource {
  name: string;
  certainty: number;
}

/**
 * The one bucket, folder, repository or table that is refused or locked. A service alone is never the subject,
 * since being let into one of its resources does nothing for an agent that needs another.
 */
export function resourceIn({ clauses }: Evidence): string | undefined {
  const found = clauses.flatMap(resourcesIn);
  const certainty = Math.max(...found.map((resource) => resource.certainty));
  const names = new Set(found.filter((resource) => resource.certainty === certainty).map(({ name }) => name));
  const [name, ...others] = [...names].sort();
  if (!name || others.some((other) => !other.startsWith(`${name}/`))) return undefined;

  const [environment, another] = environmentsIn(clauses);
  if (another) return undefined;
  const namesItsEnvironment = name.split(/[^a-z]/).some(environmentCalled);
  return subjectOf({ name, environment: namesItsEnvironment ? undefined : environment });
}

function resourcesIn(clause: WeighedClause): Resource[] {
  const quoted = [...clause.lower.matchAll(QUOTED)].map(([, after, before]) => ({
    name: after ?? before ?? '',
    certainty: CERTAINTY.nameOfItsKind,
  }));
  return [
    ...quoted,
    ...wordsOf(clause).flatMap((word) => addressIn(word.lower) ?? nameIn(word, clause) ?? []),
  ];
}

function addressIn(word: string): Resource | undefined {
  if (!/[/:#.]/.test(word)) return undefined;
  const name = ADDRESSES.map((address) => address.exec(word)?.[1]).find(Boolean);
  if (name) return { name: name.replace(/\.git$/, ''), certainty: CERTAINTY.address };
  // A route of an API is the same for every resource that it serves.
  if (!/^\/[\w.-]+\/./.test(word) || /\/(?:api|rest|v\d)(?:\/|$)/.test(word)) return undefined;
  if (ON_EVERY_MACHINE.test(word)) return undefined;
  // Permissions are nearly always set on a folder, and each agent names another file in it.
  return {
    name: word.replace(/\/(?:[^/]+\.\w{1,8}|[a-z_-]{0,10}\d{3,12})?$/, ''),
    certainty: CERTAINTY.nameOfItsKind,
  };
}

function nameIn(word: Word, clause: WeighedClause): Resource | undefined {
  const { lower, start, end } = word;
  if (!/^[a-z][\w./-]*$/.test(lower) || !canQualify(lower) || isWellKnown(lower) || isHost(lower))
    return undefined;
  const { before, after } = around(clause, start, end);
  if (PRINCIPAL.test(before) || /^(?:runner|worker|agent)-\d/.test(lower)) return undefined;

  const [kindBefore, kindAfter] = [KIND_BEFORE.exec(before)?.[1], KIND_AFTER.exec(after)?.[1]];
  if (/[_./-]/.test(lower)) {
    const name = lower.replace(/\.git$/, '');
    if (kindBefore ?? kindAfter) return { name, certainty: CERTAINTY.nameOfItsKind };
    return OBJECT_OF_ACCESS.test(before) && name.split('-').some(canQualify)
      ? { name, certainty: CERTAINTY.shape }
      : undefined;
  }

  // "Table salaries" and "the salaries table" name a table, while "the schema migration" and "Jira project" do not.
  const isMarked = /["']/.test(clause.text.charAt(start - 1)) || word.text !== lower;
  const kind =
    kindBefore && (isMarked || /\b(?:for|on|in|to) \w+ $/.test(before))
      ? kindBefore
      : /\bthe $/.test(before) && kindAfter;
  if (!kind || (environmentCalled(lower) && kind !== 'namespace') || KIND.test(lower) || ENGINES.has(lower))
    return undefined;
  // One word could be the name of a table and of a folder, so it keeps its kind.
  const name = `${lower} ${kind.replace('relation', 'table').replace('repository', 'repo')}`;
  return kind === kindAfter && word.text !== lower ? undefined : { name, certainty: CERTAINTY.wordOfItsKind };
}
