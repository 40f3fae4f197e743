import { wordSet } from '../patterns.ts';
import { wellKnown } from './aliases.ts';
import { environmentCalled } from './environments.ts';
import { canonicalName, type Thing } from './names.ts';

/** Endings that say only "ours". */
const PRIVATE = wordSet(
  'internal intranet corp lan local localdomain svc cluster default private consul service',
);

/** Endings that a company picks for its brand. A country's ending is kept, as it often marks a separate service. */
const BRAND = wordSet('com net org io ai co dev app cloud so tech example test');

/** Only endings that are not also those of files, such as `.sh`, `.py` and `.md`. */
const COUNTRY = wordSet('eu us uk de fr nl ch se no dk fi es it ca au nz jp br in cn gov edu');

const IP_ADDRESS = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const DOTTED_NAME = /^[a-z0-9-]+(?:\.[a-z0-9-]+)+$/;

/** Every machine has its own, so two agents that cannot reach it do not share an obstacle. */
const LOOPBACK = /^(?:localhost$|127\.|0\.0\.0\.0$|host\.docker\.internal$)/;

/** The usual ways in to a service, which say nothing that its domain does not. */
const FRONT_DOOR = /^(?:www|api|api-?v?\d|rest)$/;

export function isIpAddress(word: string): boolean {
  return IP_ADDRESS.test(word);
}

/** Whether a word in lower case is a host, and not a file such as `app.yaml` or a class such as `os.error`. */
export function isHost(word: string): boolean {
  const host = withoutPort(word);
  if (!DOTTED_NAME.test(host)) return false;
  const ending = host.slice(host.lastIndexOf('.') + 1);
  return (
    isIpAddress(host) ||
    PRIVATE.has(ending) ||
    BRAND.has(ending) ||
    COUNTRY.has(ending) ||
    !!environmentCalled(ending)
  );
}

/**
 * The thing that a host stands for: `api.stripe.com` is "stripe" and `orders-db.internal:5432` is "orders-db".
 * A host with more to it, such as `acme.zendesk.com`, keeps every label, since any of them may tell two things apart.
 */
export function hostName(written: string): Thing | undefined {
  const host = withoutPort(written);
  if (LOOPBACK.test(host)) return undefined;
  if (isIpAddress(host)) return { name: host };

  const labels = host.split('.');
  const service =
    labels.length > 1 && (wellKnown(labels.slice(-2).join('.')) ?? wellKnown(labels.at(-2) ?? ''));
  if (service && labels.slice(0, -2).every(isPartOfService)) return { name: service };

  const ending = labels.length > 1 && BRAND.has(labels.at(-1) ?? '') ? labels.pop() : undefined;
  while (labels.length > 1 && PRIVATE.has(labels.at(-1) ?? '')) labels.pop();
  const environment = labels.map(environmentCalled).find(Boolean);
  const telling = labels.filter((label) => !environmentCalled(label));
  if (telling.length > 1 && FRONT_DOOR.test(telling[0] ?? '')) telling.shift();
  if (telling.length > 1) return { name: [...telling, ...(ending ? [ending] : [])].join('.'), environment };

  const thing = canonicalName(telling[0] ?? host);
  return thing && { name: thing.name, environment: thing.environment ?? environment };
}

/** Whether a label in front of a well-known domain is the service's own, and not a tenant's or another product's. */
function isPartOfService(label: string): boolean {
  return /^(?:www|api|registry(?:-1)?|index|auth|hub|hooks|uploads?|files|raw|codeload|app)$/.test(label);
}

function withoutPort(host: string): string {
  return host.replace(/:\d{1,5}$/, '');
}
