import type { FailureSort } from './sorts.ts';
import { isWellKnown } from './subjects/aliases.ts';
import { type Host, hostName, isHost } from './subjects/hosts.ts';
import { volumeOf } from './subjects/machine.ts';
import { canonicalName, subjectOf, type Thing } from './subjects/names.ts';
import { isOrdinary } from './subjects/ordinary-words.ts';

/** The nouns that end a name. "Access" is absent, since "GitHub access" does not say to which repository. */
const NOUNS: [FailureSort, RegExp][] = [
  [
    'credential',
    /(?:(?:api|access|auth|oauth|personalaccess)?tokens?|credentials?|creds|(?:api|access)keys?|password|login|authentication)$/,
  ],
  ['rate-limit', /(?:ratelimit(?:s|ing)?|throttling)$/],
  ['quota', /(?:quota|credits)$/],
  ['license', /licen[cs]e$/],
  ['unreachable', /(?:outage|connectivity)$/],
  ['dns', /dns$/],
  ['certificate', /(?:tls|ssl)?cert(?:ificate)?$/],
  ['disk', /disk(?:space)?$/],
];

/** These also end ordinary words, such as "monkey", so they count only after a host or a well-known name. */
const SHORT_NOUN = /(?:keys?|pat|auth)$/;

/** The start of a phrase, which without its spaces would pass for one long name. */
const PHRASE =
  /^(?:expired|invalid|missing|needs?|waiting|awaiting|renew|rotate|approv|review)|approval|forthe/;

const ENVIRONMENT_FIRST = /^(staging|production|sandbox|prod(?!uc|ig))(?=[a-z])/;
const ENVIRONMENT_LAST = /(?<=[a-z])(staging|production|prod)$/;

/** Reads a name that is in lower case and has no white space. */
export function parseName(name: string): { sort: FailureSort; subject: string } | undefined {
  if (name.length > 200 || PHRASE.test(name)) return undefined;
  const [sort, noun] = NOUNS.find(([, nouns]) => nouns.test(name)) ?? ['credential', SHORT_NOUN];
  if (!noun.test(name)) return undefined;

  const written = name.replace(noun, '').replace(/(?:['’]s|[_:-])$/, '');
  if (noun === SHORT_NOUN && !isHost(written) && !isWellKnown(written)) return undefined;
  const subject = sort === 'disk' && /^\/[\w./-]+$/.test(written) ? volumeOf(written) : subjectNamed(written);
  return subject ? { sort, subject } : undefined;
}

function subjectNamed(written: string): string | undefined {
  const thing: Host | undefined = isHost(written) ? hostName(written) : thingNamed(written);
  // Whoever wrote `vault.acme.com` may have meant to tell it from another company's, which "vault" would not.
  return thing && !thing.owner ? subjectOf(thing) : undefined;
}

function thingNamed(written: string): Thing | undefined {
  if (!/^[a-z][\w-]*$/.test(written) || isOrdinary(written)) return undefined;
  // Put back the separators that the spaces stood for, where the words are ones that a name is known to end with.
  const separated = written
    .replace(ENVIRONMENT_FIRST, '$1-')
    .replace(/(?<=[a-z]{3})(?:api|service)$/, '')
    .replace(ENVIRONMENT_LAST, '-$1')
    .replace(/(?<=[a-z])database(?=-|$)|(?<=s)db(?=-|$)/, '-db');
  const thing = canonicalName(separated);
  return thing && !isOrdinary(thing.name) ? thing : undefined;
}
