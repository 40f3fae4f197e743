import type { Evidence, WeighedClause } from '../evidence.ts';
import { isWellKnown } from './aliases.ts';
import { environmentCalled, environmentsIn } from './environments.ts';
import { isHost } from './hosts.ts';
import { subjectOf } from './names.ts';
import { isOrdinary } from './ordinary-words.ts';
import { around, type Word, wordsOf } from './words.ts';

const KINDS =
  'bucket|folder|directory|drive|repo|repository|table|relation|view|schema|dataset|database|namespace|project|channel|secret|queue|topic|spreadsheet|sheet|document|page|board|calendar|mailbox|space|workspace|vault|share|index|branch|state';
const KIND_BEFORE = new RegExp(`\\b(${KINDS}):? $`);
const KIND_AFTER = new RegExp(`^ (?:s3 |gcs |shared )?(${KINDS})\\b`);
const QUOTED = new RegExp(
  `\\b(?:${KINDS}) ["']([^"']{1,80} [^"']{1,40})["']|["']([^"']{1,80} [^"']{1,40})["'] (?:${KINDS})\\b`,
  'g',
);
const OBJECT_OF_ACCESS = /\b(?:to|on|for|from|in|into|read|write|list|open|access|query) (?:the )?$/;

/** Ways of writing a resource that leave no doubt. The first group is its name. */
const ADDRESSES = [
  /^(?:s3a?:\/\/|gs:\/\/|arn:aws:s3:::)([^/]+)/,
  /^(arn:aws:(?!iam|sts)[^*]+)/,
  /(?:github|gitlab|bitbucket)\.[a-z.]{2,40}[/:](?:repos\/)?([\w.-]+\/[\w.-]+)/,
  /^(#[a-z][\w-]*)$/,
];

/** Who was refused, as opposed to what they were refused. */
const PRINCIPAL = /\b(?:user|role|account|as|principal|identity|denied to|bot):? $/;

/** A name that is found in a surer way makes those found in the other ways irrelevant. */
const [ADDRESSED, CALLED_BY_KIND, GUESSED_BY_SHAPE] = [3, 2, 1];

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
  const quoted = [...clause.lower.matchAll(QUOTED)].map((found) => ({
    name: found[1] ?? found[2] ?? '',
    certainty: ADDRESSED,
  }));
  return [...quoted, ...wordsOf(clause).flatMap((word) => resourceCalled(word, clause) ?? [])];
}

function resourceCalled({ lower, start, end }: Word, clause: WeighedClause): Resource | undefined {
  if (isOrdinary(lower) || isWellKnown(lower)) return undefined;
  if (/^\/[\w.-]+\/./.test(lower)) return { name: folderOf(lower), certainty: CALLED_BY_KIND };
  for (const address of ADDRESSES) {
    const name = address.exec(lower)?.[1];
    if (name) return { name: name.replace(/\.git$/, ''), certainty: ADDRESSED };
  }
  if (!/^[a-z][\w./-]*$/.test(lower) || isHost(lower)) return undefined;

  const { before, after } = around(clause, start, end);
  if (PRINCIPAL.test(before) || /^(?:runner|worker|agent)-\d/.test(lower)) return undefined;
  const kind = (KIND_BEFORE.exec(before) ?? KIND_AFTER.exec(after))?.[1];
  const distinctive = /[_./-]/.test(lower);
  if (distinctive && kind) return { name: lower, certainty: ADDRESSED };
  if (distinctive)
    return OBJECT_OF_ACCESS.test(before) ? { name: lower, certainty: GUESSED_BY_SHAPE } : undefined;
  // One word could be the name of a table and of a folder, so it keeps its kind.
  if (!kind || environmentCalled(lower) || new RegExp(`^(?:${KINDS}|google|s3)$`).test(lower))
    return undefined;
  return {
    name: `${lower} ${kind.replace('relation', 'table').replace('repository', 'repo')}`,
    certainty: CALLED_BY_KIND,
  };
}

/** Permissions are nearly always set on a folder, and each agent names another file in it. */
function folderOf(path: string): string {
  return path.replace(/\/(?:[^/]+\.\w{1,8})?$/, '');
}
