// Reads the names that agents write.
import { ENGINES, isWellKnown, wellKnown } from './aliases.ts';
import { environmentCalled } from './environments.ts';
import { canonicalName } from './names.ts';
import { canQualify, isOrdinary, looksOrdinary } from './ordinary-words.ts';
import type { Reading } from './reading.ts';
import type { Word } from './words.ts';

const ENDS_AS_A_SERVER =
  /-(?:db|database|pg|postgres|mysql|redis|cache|gw|gateway|api|service|svc|server|broker|proxy|cluster)(?:-|$)/;

/** A name in one word. `opens` says that a capital on it may only be there to start a sentence. */
export function readName({ text, lower }: Word, opens: boolean): Reading {
  if (!/^[a-z][\w-]*$/.test(lower) || isOrdinary(lower) || environmentCalled(lower)) return undefined;
  // Most words are plain, and need none of the tests below.
  if (/^[a-z]+$/.test(text) && !isWellKnown(lower)) return { name: lower, form: 'word' };
  const thing = canonicalName(lower);
  if (!thing) return undefined;
  if (ENGINES.has(thing.name)) return { ...thing, form: 'word' };
  if (isWellKnown(thing.name)) return { ...thing, form: 'name' };
  if (isFromAnErrorMessage(text)) return undefined;
  if (ENDS_AS_A_SERVER.test(lower)) return { ...thing, form: 'server' };
  if (/[_-]|^[a-z]+\d+$/.test(text))
    return { ...thing, form: lower.split(/[_-]/).some(canQualify) ? 'identifier' : 'word' };
  if (text === lower || /^[A-Z]+$/.test(text)) return { ...thing, form: 'word' };
  if (!opens || /[a-z][A-Z]|\d/.test(text)) return { ...thing, form: 'name' };
  return { ...thing, form: looksOrdinary(lower) ? 'word' : 'opening' };
}

const ERROR_CODE =
  /^(?:E[A-Z]{4,}|[A-Z]{1,6}-?\d{3,}|[A-Z]+_[A-Z_]+)$|(?:Error|Exception|[a-z]Credentials?|[a-z]Requests)$|[a-z][A-Z][a-z]+ed$/;
const OPERATION = /^(?:Get|Put|List|Create|Delete|Describe|Run|Invalid|Expired|[a-z]{3,})[A-Z]/;

/** ECONNREFUSED, E401, invalid_auth and PutObject are written like names, and many services share them. */
function isFromAnErrorMessage(text: string): boolean {
  return ERROR_CODE.test(text) || OPERATION.test(text) || text.split('_').filter(isOrdinary).length > 1;
}

/** A name in two words: "Docker Hub", "Google Drive" or "orders database". */
export function readPair(first: Word, second: Word, capitalsTell: boolean): Reading {
  const joined = first.lower + second.lower;
  if (!/^[a-z]+$/.test(joined) || environmentCalled(first.lower) || environmentCalled(second.lower))
    return undefined;
  const service = wellKnown(joined);
  if (service) return { name: service, form: 'name' };

  const role = /^(?:db|database|redis)$/.exec(second.lower)?.[0].replace('database', 'db');
  if (role && !ENGINES.has(first.lower) && canQualify(first.lower) && !isWellKnown(first.lower))
    return { name: `${first.lower}-${role}`, form: 'server' };
  if (/^(?:api|service)$/.test(second.lower) && isOrdinary(first.lower) && canQualify(first.lower))
    return { name: first.lower, form: 'word' };

  const isProper = ({ text, lower }: Word): boolean => /^[A-Z].*[a-z]/.test(text) && !isOrdinary(lower);
  // In "Renewing Zorblat" and "Ping GitHub", the first capital only starts the sentence.
  const mayOnlyOpen =
    first.start === 0 &&
    (looksOrdinary(first.lower) || isWellKnown(second.lower)) &&
    !isWellKnown(first.lower);
  return capitalsTell && isProper(first) && isProper(second) && !mayOnlyOpen
    ? { name: joined, form: 'name' }
    : undefined;
}
