import { wordSet } from '../patterns.ts';
import { ENGINES, isWellKnown, wellKnown } from './aliases.ts';
import { environmentCalled } from './environments.ts';
import { canonicalName, type Thing } from './names.ts';
import { isOrdinary } from './ordinary-words.ts';

/** Labels that say only "ours". */
const PRIVATE = wordSet(`
  internal intranet int intra corp lan local localdomain private lab infra ops tools svc cluster default consul service
`);

/** Endings that a company picks for its brand. A country's ending is kept, as it often marks a separate service. */
const BRAND = wordSet('com net org io ai co dev app cloud so tech example test');

/** Only endings that are not also those of files, such as `.sh`, `.py` and `.md`. */
const COUNTRY = wordSet('eu us uk de fr nl ch se no dk fi es it ca au nz jp br in cn gov edu');

/** These also end calls such as `log.info`, so they count only after two other labels. */
const RARE_BRAND = wordSet('build systems network services works site online xyz biz info me run team zone');

/** Domains under which the first label is a customer, who has the same name under the others. */
const SHARED_DOMAINS = wordSet(`
  amazonaws atlassian auth0 azurecr azurewebsites databricks force freshdesk grafana herokuapp jfrog looker
  myshopify netlify okta salesforce sentry service-now sharepoint snowflakecomputing supabase vercel windows workday zendesk
`);

/** A label that tells copies of one service apart: a region, a number, a team or a tenant. */
const OF_ONE_COPY =
  /\d|^(?:[a-z]{1,2}|east|west|north|south|emea|apac|blue|green)(?:-|$)|-[a-z]$|^(?:team|tenant|customer)/;

/** Such as `auth.test` and `nginx.service`, which end as a host can. */
const METHOD_OR_FIELD = /^[a-z]+\.(?:test|service|default|tools|int|ops|stage|live|it|in|no)$/;

const IP_ADDRESS = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const DOTTED_NAME = /^[a-z0-9-]+(?:\.[a-z0-9-]+)+$/;

/** Every machine has its own, so two agents that cannot reach it do not share an obstacle. */
const LOOPBACK = /^(?:localhost$|127\.|0\.0\.0\.0$|host\.docker\.internal$)/;

/** The usual ways in to a service, which say nothing that its domain does not. */
const FRONT_DOOR = /^(?:www|api|api-?v?\d|rest)$/;
const PART_OF_WELL_KNOWN =
  /^(?:www|api|registry(?:-1)?|index|auth|login|hub|hooks|uploads?|files|raw|codeload|app)$/;

/** Each product of these clouds has a host of its own, such as `bigquery.googleapis.com`. */
const PRODUCT_OF_CLOUD = /^([a-z]+2?)\.(?:[a-z]{2}-[a-z]+-\d\.)?(?:googleapis|amazonaws)\.com$/;

export interface Host extends Thing {
  /** Set if the name leaves out whose host it is, as "vault" does for `vault.acme.com`. */
  owner?: { name: string; host: string };
}

export function isIpAddress(word: string): boolean {
  return IP_ADDRESS.test(withoutPort(word));
}

/** Whether a word in lower case is a host, and not a file such as `app.yaml` or a class such as `os.error`. */
export function isHost(word: string): boolean {
  const host = withoutPort(word);
  if (!DOTTED_NAME.test(host) || METHOD_OR_FIELD.test(word)) return false;
  const ending = host.slice(host.lastIndexOf('.') + 1);
  return (
    isIpAddress(host) ||
    [PRIVATE, BRAND, COUNTRY].some((endings) => endings.has(ending)) ||
    (RARE_BRAND.has(ending) && host.split('.').length > 2) ||
    !!environmentCalled(ending)
  );
}

/**
 * The thing that a host stands for, by the name that people call it: `api.stripe.com` is "stripe", and both
 * `orders-db.internal:5432` and `orders-db.corp.acme.com` are "orders-db". A host whose first label would not tell
 * it from others, such as `db.acme.com` or `acme.zendesk.com`, keeps its whole name.
 */
export function hostName(written: string): Host | undefined {
  const host = withoutPort(written);
  if (LOOPBACK.test(host)) return undefined;
  // Two ports of one address are two services, and nothing else tells them apart.
  if (isIpAddress(host)) return { name: written };

  const labels = host.split('.');
  const service = wellKnown(labels.slice(-2).join('.')) ?? wellKnown(labels.at(-2) ?? '');
  if (service && labels.slice(0, -2).every((label) => PART_OF_WELL_KNOWN.test(label)))
    return { name: service };

  const product = PRODUCT_OF_CLOUD.exec(host)?.[1];
  if (product) return { name: product === 'oauth2' ? 'gcp' : (wellKnown(product) ?? product) };

  const ending =
    labels.length > 1 && [BRAND, RARE_BRAND].some((endings) => endings.has(labels.at(-1) ?? ''))
      ? labels.splice(-1)
      : [];
  const environment = labels.map(environmentCalled).find(Boolean);
  const telling = labels.filter((label, at) => !environmentCalled(label) && !(at > 0 && PRIVATE.has(label)));
  if (telling.length > 1 && FRONT_DOOR.test(telling[0] ?? '')) telling.shift();

  const [first = host, owner, ...more] = telling;
  const whole = [...telling, ...ending].join('.');
  if (owner && (more.length || labels.includes('svc') || !isNamedByFirstLabel(first, owner)))
    return { name: whole, environment };
  const thing = canonicalName(first);
  return (
    thing && {
      name: thing.name,
      environment: thing.environment ?? environment,
      owner: owner ? { name: owner, host: whole } : undefined,
    }
  );
}

function isNamedByFirstLabel(first: string, owner: string): boolean {
  const couldBeAnyones =
    isOrdinary(first) ||
    ENGINES.has(first) ||
    isWellKnown(first) ||
    /^(?:[a-z]{1,3}\d*(?:-\d+)?|mail|shop|wiki)$/.test(first);
  return !couldBeAnyones && !SHARED_DOMAINS.has(owner) && !isWellKnown(owner) && !OF_ONE_COPY.test(owner);
}

function withoutPort(host: string): string {
  return host.replace(/:\d{1,5}$/, '');
}
