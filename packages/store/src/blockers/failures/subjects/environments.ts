import type { WeighedClause } from '../clauses.ts';

const ENVIRONMENTS = new Map(
  Object.entries({
    production: 'production prod prd live',
    staging: 'staging stage stg',
    development: 'development dev',
    preproduction: 'preprod',
    sandbox: 'sandbox',
    test: 'test',
    qa: 'qa',
    uat: 'uat',
  }).flatMap(([environment, words]) => words.split(' ').map((word) => [word, environment] as const)),
);

export function environmentCalled(word: string): string | undefined {
  return ENVIRONMENTS.get(word);
}

/** In prose, "test", "live" and "dev" have other meanings, so they count only before a telling noun. */
const IN_PROSE =
  /(?<![\w./-])(?:production|prod|staging|preprod|sandbox|qa|uat|(?:test|live|dev|development)(?=[ -](?:mode|env|account|cluster|(?:api |secret )?key|token|cred|database|db)))(?![\w/]|\.\w)/g;

/** "Cannot deploy to staging" and "the production release" say what the agent was doing, and not whose token it is. */
const THE_WORK = /(?:deploy|release|ship|promote|roll out)\w{0,4} (?:\S{1,40} ){0,4}to $/;
const A_PIECE_OF_WORK = /^ (?:deploy|deployment|release|rollout|build|run|job)\b(?! (?:token|key))/;

/** The environments that some clauses speak of. */
export function environmentsIn(clauses: WeighedClause[]): string[] {
  const found = new Set<string>();
  for (const { lower } of clauses)
    for (const { 0: word, index } of lower.matchAll(IN_PROSE)) {
      const before = lower.slice(Math.max(0, index - 60), index);
      const after = lower.slice(index + word.length, index + word.length + 30);
      if (!THE_WORK.test(before) && !A_PIECE_OF_WORK.test(after)) found.add(environmentCalled(word) ?? word);
    }
  return [...found];
}

const REGION = /\b(?:us|eu|ap|sa|ca|me|af|europe|asia)-(?:north|south|east|west|central)[a-z]{0,4}-?\d\b/;

/** The first cloud region that a text names, such as "us-east-1". */
export function regionIn(text: string): string | undefined {
  return REGION.exec(text)?.[0];
}

export function isRegion(name: string): boolean {
  return regionIn(name) === name;
}
