import { wordSet } from '../patterns.ts';

// These words can stand where a name would ("the new token", "Still down", "the vendor API") and name nothing. Two
// asks that shared one of them as their subject would fold by accident.

const GRAMMAR = `
  a about above after again against all almost also an and another any anyone anything are as at back be because been
  before being below both but by can can't cannot could couldn't did didn't do does doesn't don't down during each
  either even every everything few first for from had has have he her here his how however i i'd i'll i'm i've if in
  into is isn't it its just last let many may maybe me more most much must my neither next no nobody none nor not
  nothing now of off on once one only or other our out over own per please same second several she should since so some
  somebody someone something still such than thanks that the their them then there these they third this those three
  through to today too two under until up us very via was we we're were what when where whether which while who whose
  why will with without won't would yes yesterday yet you your
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september
  october november december utc gmt am pm
`;

const VERBS = `
  accept add answer appear ask attempt break bring call change check clone come connect contact continue create
  download exceed expire fail fetch find finish fix generate get give go got grant help hit hold install issue keep load
  log look lookup lost make need open pause post provide publish pull push put query raise ran reach read refresh refuse
  reissue reject renew replace reset resolve respond restart restore retry return revoke rotate run said say see seem
  send sent set share show sign start stop stuck supply sync take throw top tried tries try update upgrade upload use
  validate verify wait went work write
`;

const QUALITIES = `
  bad broken current daily dead default empty entire external fatal free fresh full global good hard high hourly
  incorrect insufficient internal invalid live local long low main maximum monthly new nightly offline old personal
  previous primary private public raw real remote secondary short soft stale temporary third-party total unable
  unauthorized unavailable unknown unreachable unresponsive urgent usual valid weekly whole wrong forbidden
  read-only long-lived short-lived fine-grained self-signed rate-limit rate-limited re-auth sign-in top-up per-minute
`;

const TECHNICAL = `
  access account action admin agent alert allowance api apikey app application auth authentication authorization backend
  balance batch bearer billing blocker body bot broker bucket budget build ca cache cap cd cert certificate chain ci cli
  client cloud cluster code command config connection console container credential credit creds csv customer dashboard
  data database db dependency deploy deployment detail directory disk dns domain email endpoint env environment err
  errno error exception export failure file folder gateway get graphql handshake head header host hostname http https
  iam id identity image import index info input instance integration ip job json jwt key lease licence license limit
  llm login machine memory message mfa minute mode model name network node note oauth oauth2 oidc operation org
  organization outage output package page partner password pat path payment pdf permission pipeline plan platform pod
  port portal pr problem process project provider proxy queue quota rate reason repo report repository request resolution
  resource response rest result role rpc runner saml scope script sdk search secret security server service session
  side site socket source space spend sql ssh ssl sso state status step storage store subscription supplier support
  system table target task tcp team tenant test thing tier time timeout tls token tool tpm rpm traffic upstream url usage
  user username value variable vendor version volume warning web webhook website worker workflow workspace x509
`;

/** Programs and libraries that report the failures of whatever they were pointed at. */
const MESSENGERS = `
  aiohttp apt asyncio asyncpg axios bash builtins com curl dial dig django git go grpc httpcore httpx io java javax jdbc
  net nslookup openssl os paramiko ping pip pnpm prisma psql psycopg psycopg2 pymongo pymysql python rsync scp sqlalchemy
  undici urllib urllib3 wget yarn
`;

const ORDINARY = wordSet([GRAMMAR, VERBS, QUALITIES, TECHNICAL, MESSENGERS].join(' '));

/** Whether a word in lower case is on the lists, in any of its forms. */
export function isOrdinary(word: string): boolean {
  if (word.length < 2 || ORDINARY.has(word)) return true;
  const stem = word.replace(/(?:ing|ed|es|s|ly)$/, '');
  return stem !== word && (ORDINARY.has(stem) || ORDINARY.has(`${stem}e`) || /[a-z]{3}[^e]ed$/.test(word));
}
