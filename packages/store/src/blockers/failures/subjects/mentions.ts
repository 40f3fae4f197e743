import type { Clause } from '../clauses.ts';
import { ENGINES, isWellKnown } from './aliases.ts';
import { environmentCalled } from './environments.ts';
import { hostName, isHost, isIpAddress } from './hosts.ts';
import { canonicalName, type Thing } from './names.ts';
import { isOrdinary } from './ordinary-words.ts';
import { type Word, wordsOf } from './words.ts';

/** How a thing was written, which says how sure we can be that it is a name at all. */
export type Form =
  | 'host' // api.stripe.com, https://vault:8200/v1
  | 'address' // 10.0.3.7
  | 'code' // STRIPE_API_KEY, stripe.error.AuthenticationError
  | 'name' // Stripe, New Relic, gh
  | 'identifier' // orders-db, cache01
  | 'word'; // stripe, registry, or any word whose capital only starts a sentence

export interface Mention extends Thing {
  form: Form;
  start: number;
  end: number;
}

type Reading = (Thing & { form: Form }) | undefined;

const URL_HOST =
  /^(?:[a-z0-9+:]{2,20}:\/\/(?:[^/@]*@)?|git@)([a-z0-9.-]+)|^([a-z0-9.-]+)(?::\d{2,5}(?:\/|$)|\/)/;
const HELP_LINK =
  /^(?:https?:\/\/)?(?:docs?|help|support|status|developers?|learn)\.|\/(?:docs|help|errors?)\b/;
const VARIABLE =
  /^([a-z][a-z0-9_]*?)(?:_(?:api|access|secret|auth|bot|client|private|session|app|webhook|signing|ssh|deploy|refresh|service|account))*_(?:token|key|key_id|apikey|secret|password|pass|pat|credentials)$/;
const EXCEPTION = /^(?:(?:com|org|io)\.)?([a-z][a-z0-9_]*)(?:\.|::)[\w.:]*(?:error|exception)[a-z]*$/;
const BRANDED_EXCEPTION =
  /^([A-Z][A-Za-z]+?)(?:Api|API|Rest|Client|Service|Auth)(?:Error|Exception)$|^([A-Z][A-Za-z]+)(?:Error|Exception)$/;

/** Everything in a clause that could be the name of a service. */
export function mentionsIn(clause: Clause): Mention[] {
  const words = wordsOf(clause);
  const capitalsTell =
    words.length < 3 || words.some(({ text }) => /^[a-z]{3,}$/.test(text) && !/^(?:the|for|and)$/.test(text));
  const mentions: Mention[] = [];
  for (let at = 0; at < words.length; at++) {
    const [word, next] = [words[at] as Word, words[at + 1]];
    const pair = next?.start === word.end + 1 ? readPair(word, next, capitalsTell) : undefined;
    const reading = pair ?? readWord(word, capitalsTell && at > 0);
    if (pair) at++;
    if (reading) mentions.push({ ...reading, start: word.start, end: (words[at] as Word).end });
  }
  return mentions;
}

function readWord(word: Word, capitalTells: boolean): Reading {
  const { text, lower } = word;
  if (/[./:]/.test(lower)) return readHost(lower) ?? readCode(EXCEPTION.exec(lower)?.[1]);
  if (!/^[a-z][\w-]*$/.test(lower) || isOrdinary(lower) || environmentCalled(lower)) return undefined;
  if (/(?:error|exception)$/.test(lower)) {
    const [, branded, bare] = BRANDED_EXCEPTION.exec(text) ?? [];
    return readCode((branded ?? (bare && isWellKnown(bare.toLowerCase()) ? bare : undefined))?.toLowerCase());
  }
  if (lower.includes('_') && !isWellKnown(lower) && /^[A-Z_\d]+$/.test(text))
    return readCode(VARIABLE.exec(lower)?.[1]);
  if (isErrorCode(text)) return undefined;

  const thing = canonicalName(lower);
  if (!thing || (isOrdinary(thing.name) && thing.name === lower)) return undefined;
  if (ENGINES.has(thing.name)) return { ...thing, form: 'word' };
  if (isWellKnown(thing.name)) return { ...thing, form: 'name' };
  if (/[_-]|[a-z]\d+$/.test(lower))
    return { ...(isOrdinary(thing.name) ? { name: lower } : thing), form: 'identifier' };
  const capitalised = capitalTells ? text !== lower : /[a-z][A-Z]/.test(text);
  return { ...thing, form: capitalised ? 'name' : 'word' };
}

/** ECONNREFUSED, E401, invalid_auth and AccessDenied are written like names, and many services share them. */
function isErrorCode(text: string): boolean {
  if (/^(?:E[A-Z]{4,}|[A-Z]{1,6}-?\d{3,})$/.test(text)) return true;
  const parts = text.split(/[_-]|(?<=[a-z])(?=[A-Z])/);
  return (
    parts.length > 1 &&
    !text.includes('-') &&
    parts.filter((part) => isOrdinary(part.toLowerCase())).length > 1
  );
}

function readHost(word: string): Reading {
  if (HELP_LINK.test(word)) return undefined;
  const [, inUrl, bare = word.slice(word.indexOf('@') + 1)] = URL_HOST.exec(word) ?? [];
  const hasPort = /^[a-z][a-z0-9-]*:\d{2,5}$/.test(word);
  if (word.includes('@') && !inUrl) return undefined;
  if (!inUrl && !hasPort && !isHost(bare)) return undefined;
  const thing = hostName(inUrl ?? bare);
  if (!thing || (hasPort && /^(?:code|status|error|line|port|http)$/.test(thing.name))) return undefined;
  return { ...thing, form: isIpAddress(thing.name) ? 'address' : 'host' };
}

function readCode(prefix: string | undefined): Reading {
  const thing = prefix ? canonicalName(prefix) : undefined;
  if (!thing || isOrdinary(thing.name)) return undefined;
  return { ...thing, form: ENGINES.has(thing.name) ? 'word' : 'code' };
}

/** A name in two words: "Docker Hub", "Google Drive" or "orders database". */
function readPair(first: Word, second: Word, capitalsTell: boolean): Reading {
  const joined = first.lower + second.lower;
  if (!/^[a-z]+$/.test(joined)) return undefined;
  if (isWellKnown(joined)) return { name: canonicalName(joined)?.name ?? joined, form: 'name' };
  if (environmentCalled(first.lower) || environmentCalled(second.lower)) return undefined;
  if (
    /^(?:db|database)$/.test(second.lower) &&
    !ENGINES.has(first.lower) &&
    first.text === (first.start ? first.lower : first.text)
  )
    return isOrdinary(first.lower) ? undefined : { name: `${first.lower}-db`, form: 'identifier' };
  const proper = ({ text, lower }: Word): boolean => text !== lower && !isOrdinary(lower);
  return capitalsTell && proper(first) && proper(second) ? { name: joined, form: 'name' } : undefined;
}
