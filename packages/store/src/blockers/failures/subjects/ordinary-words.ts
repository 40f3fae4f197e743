import { wordSet } from '../patterns.ts';

// These words can stand where a name would ("the new token", "Still down", "the vendor API") and name nothing. Two
// asks that shared one of them as their subject would fold by accident.

const GRAMMAR = `
  a about above after again against all almost also am an and another any anyone anything april are as at
  august back be because been before being below both but by can can't cannot could couldn't december did
  didn't do does doesn't don't down during each either even every everything february few first for friday
  from gmt had has have he her here his how however i i'd i'll i'm i've if in into is isn't it its january
  july june just last let many march may maybe me monday more most much must my neither next no nobody none
  nor not nothing november now october of off on once one only or other our out over own per please pm same
  saturday second september several she should since so some somebody someone something still such sunday than
  thanks that the their them then there these they third this those three through thursday to today too
  tuesday two under until up us utc very via was we we're wednesday were what when where whether which while
  who whose why will with without won't would yes yesterday yet you your
`;

const VERBS = `
  accept add answer appear ask attempt break bring call change check clone come connect contact continue
  create download exceed expire fail fetch find finish fix generate get give go gone got grant help hit hold
  install issue keep load log look lookup lost make need open pause post provide publish pull push put query
  raise ran reach read refresh refuse reissue reject renew replace reset resolve respond restart restore retry
  return revoke rotate run said save say see seem send sent set share show sign start stop stuck supply sync take
  throw top tried tries try update upgrade upload use validate verify wait went work write
`;

const QUALITIES = `
  bad broken current custom daily dead default empty entire external fatal fine-grained forbidden free fresh full
  global good hard high hourly incorrect insufficient internal invalid live local long long-lived low main
  maximum monthly new nightly non-existent offline old on-demand per-minute personal previous primary private public rate-limit
  rate-limited raw re-auth read-only real remote secondary self-signed short short-lived sign-in slow soft
  stale temporary third-party top-up total unable unauthorized unavailable unknown unreachable unresponsive
  urgent usual valid weekly whole wrong
`;

const TECHNICAL = `
  access account action admin agent alert allowance api apikey app application auth authentication
  authorization backend balance batch bearer billing blocker body bot broker bucket budget build ca cache cap
  cd cert certificate chain ci cli client cloud cluster code command config connection console container
  credential credit creds csv customer dashboard data database db dependency deploy deployment detail
  device directory disk dns domain email endpoint env environment err errno error exception export failure file
  folder gateway graphql handshake head header host hostname http https iam id identity image import index
  info input instance integration ip job json jwt key lease licence license limit llm location login machine memory
  message mfa minute mode model name network node note oauth oauth2 oidc operation org organization outage
  output package page partner password pat path payment pdf permission pipeline plan platform pod port portal
  pr problem process project provider proxy queue quota rate reason region repo report repository request resolution
  resource response rest result robot role rpc rpm runner saml scale-out scope script sdk search secret security server
  service session side site socket source space spend sql ssh ssl sso startup state status step storage store
  subscription supplier support system table target task tcp team tenant test thing tier time timeout tls
  token tool tpm traffic upstream url usage user username value variable vendor version volume warning web
  webhook website worker workflow workspace x509
`;

/** Programs and libraries that report the failures of whatever they were pointed at. */
const MESSENGERS = `
  aiohttp apt asyncio asyncpg axios bash builtins com curl dial dig django git grpc httpcore httpx io java
  javax jdbc langchain litellm net nslookup openssl os paramiko ping pip pnpm prisma psql psycopg psycopg2
  pymongo pymysql python rsync scp sqlalchemy undici urllib urllib3 wget yarn
`;

/** What agents work on, and so what their titles often start with. */
const WORK = `
  address analysis anonymous archive article asset attachment audit backfill backup benchmark big branch
  browser builder bundle campaign case caused character chart checkout collector commit consumer content copy
  count cpu crawl crawler daemon day details digest doc document draft early end event execution executor exit
  exporter fast feed fetcher field finance follow-up function gpu half hello hi hour importer indexer instead
  invoice item label late lead letter line link list loader looks match merge method metric mid mid-run middle
  migration monitor month non number object parser part people perhaps pre price producer progress publisher
  quote re record relay release reply retry-after review right rollout row runbook scan scheduler scraper seems self
  setup shape small snapshot sorry statement suite summary template text ticket training transfer type unit
  view warehouse way week word
`;

/** Parts of a business. Each names something only with a noun after it, as in "the billing database". */
const DEPARTMENTS = wordSet(`
  accounts audit auth billing customer customers docs events identity invoice invoices metrics payment payments pricing
  reporting reports search session sessions support tickets users
`);

const ORDINARY = wordSet([GRAMMAR, VERBS, QUALITIES, TECHNICAL, MESSENGERS, WORK].join(' '));

/** Whether a word in lower case is on the lists, in any of its forms. */
export function isOrdinary(word: string): boolean {
  if (word.length < 2 || ORDINARY.has(word)) return true;
  const stem = word.replace(/(?:ing|ed|es|s|ly)$/, '');
  return stem !== word && (ORDINARY.has(stem) || ORDINARY.has(`${stem}e`) || /[a-z]{3}[^e]ed$/.test(word));
}

/** Whether a word has the ending of an English noun or adverb, which few names have. */
export function looksOrdinary(word: string): boolean {
  return /(?:ing|[ts]ions?|ments?|[ae]nce|ness|ity|i[sz]er|ally|[^sui]s)$/.test(word);
}

/** Whether a word can be a name when a noun such as "service" or "table" goes with it. */
export function canQualify(word: string): boolean {
  return DEPARTMENTS.has(word) || !isOrdinary(word);
}
