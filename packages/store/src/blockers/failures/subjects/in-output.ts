// Reads the names that programs print.
import { ENGINES, isWellKnown } from './aliases.ts';
import { hostName, isHost, isIpAddress } from './hosts.ts';
import { canonicalName } from './names.ts';
import { isOrdinary } from './ordinary-words.ts';
import type { Reading } from './reading.ts';
import type { Word } from './words.ts';

const IN_URL = /^(?:[a-z0-9+:]{2,20}:\/\/|git@)([a-z0-9.-]+(?::\d{2,5}\b)?)/;
const BEFORE_PORT_OR_PATH = /^[a-z0-9.-]+(?::\d{2,5}\b|(?=\/|$))/;
const NAME_AND_PORT = /^(?!(?:code|status|error|errno|line|port|http):)[a-z][a-z0-9-]*:\d{4,5}$/;
const HELP_LINK = /^(?:https?:\/\/)?(?:docs?|help|support|developers?|learn)\.|\/(?:docs|help|errors?)\b/;

/** The host in a URL, or one that stands alone. A link to a manual is not what failed. */
export function readHost(word: string): Reading {
  if (!/[.:]/.test(word) || HELP_LINK.test(word)) return undefined;
  const inUrl = IN_URL.exec(word)?.[1];
  const host = inUrl ?? BEFORE_PORT_OR_PATH.exec(word)?.[0];
  if (!host || !(inUrl || isHost(host) || NAME_AND_PORT.test(word))) return undefined;
  const thing = hostName(host);
  return thing && { ...thing, form: isIpAddress(host) ? 'address' : 'host' };
}

const VARIABLE =
  /^([A-Z][A-Z0-9_]*?)(?:_(?:API|ACCESS|SECRET|AUTH|BOT|CLIENT|PRIVATE|SESSION|APP|WEBHOOK|SIGNING|SSH|DEPLOY|REFRESH|SERVICE|ACCOUNT|APPLICATION)){0,3}_(?:TOKEN|KEY|KEY_ID|APIKEY|SECRET|PASSWORD|PASS|PAT|CREDENTIALS)$/;
const MODULE_OF_EXCEPTION = /^(?:(?:com|org|io|net)\.)?([a-z][a-z0-9_]*)(?=\.|::).*(?:error|exception)/;
const MODULE_OF_CLASS = /^([a-z][a-z0-9_]*)\.(?:[A-Z][a-z]+)+$/;
const BRANDED_EXCEPTION =
  /^([A-Z][a-z]+(?:[A-Z]{2}|Hub|Lab)?|[A-Z]{4,}(?=E))(Api|API|Rest|Client|Service|Http|HTTP|Auth|Authentication|RateLimit|Connection|Request|Response|Get|List|Create|Update|Delete)?(?:Error|Exception|Failed)$/;
const SCOPED_PACKAGE = /^@([a-z][a-z0-9-]*)\//;

/** The service in the name of a variable, a module, an exception or a package. */
export function readCode({ text, lower }: Word): Reading {
  if (!/[_.:/]|(?:error|exception|failed)$/.test(lower)) return undefined;
  const found =
    VARIABLE.exec(text) ??
    MODULE_OF_EXCEPTION.exec(lower) ??
    MODULE_OF_CLASS.exec(text) ??
    BRANDED_EXCEPTION.exec(text) ??
    SCOPED_PACKAGE.exec(lower);
  const thing = found?.[1] ? canonicalName(found[1].toLowerCase()) : undefined;
  if (!thing || isOrdinary(thing.name)) return undefined;
  // In code, as opposed to prose, "google" is the cloud's libraries and their credentials.
  if (thing.name === 'google') return { name: 'gcp', form: 'code' };
  if (ENGINES.has(thing.name)) return { ...thing, form: 'word' };
  // "ReplyError" and "LedgerError" are written alike, so the class alone says less than a module does.
  const isBareClass = BRANDED_EXCEPTION.test(text) && !found?.[2] && !isWellKnown(thing.name);
  return { ...thing, form: isBareClass ? 'opening' : 'code' };
}
