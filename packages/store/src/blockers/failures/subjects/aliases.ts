import { wordSet } from '../patterns.ts';

/**
 * The other names of well-known services: their commands, libraries and domains. A service belongs here only if
 * those names cannot be derived from its own. Any other is recognised by how it is written.
 */
const ALIASES = {
  anthropic: 'claude',
  aws: 'boto boto3 botocore awscli amazonaws sts',
  azure: 'az azurerm microsoftonline',
  bigquery: 'bq',
  cloudflare: 'wrangler',
  datadog: 'dd datadoghq',
  dockerhub: 'docker.io docker.com',
  gcp: 'gcloud googlecloud',
  gemini: 'generativelanguage',
  github: 'gh pygithub octokit githubusercontent',
  gitlab: 'glab',
  hubspot: 'hubapi',
  huggingface: 'hf huggingfacehub',
  kubernetes: 'k8s kubectl kube',
  mistral: 'mistralai',
  npm: 'npmjs npmregistry',
  openai: 'chatgpt',
  pypi: 'twine pythonhosted',
  slack: '',
  snowflake: 'snowsql',
};

const SERVICES = new Map(
  Object.entries(ALIASES).flatMap(([service, aliases]) =>
    [service, ...aliases.split(' ').filter(Boolean)].map((alias) => [alias, service] as const),
  ),
);

/** The service that goes by this name, whatever separates its parts. */
export function wellKnown(name: string): string | undefined {
  return SERVICES.get(/[ _-]/.test(name) ? name.replace(/[ _-]/g, '') : name);
}

export function isWellKnown(name: string): boolean {
  return wellKnown(name) !== undefined;
}

/** Messages that only one service sends, and that therefore name it when nothing else does. */
const OWN_MESSAGES = Object.entries({
  anthropic: /invalid x-api-key|credit balance is too low/,
  aws: /expiredtoken|invalidclienttokenid|security token included in the request/,
  'aws vcpu': /vcpulimitexceeded/,
  dockerhub: /pull rate limit|docker pull [\w-]{1,60}[: ]/,
  kubernetes: /you must be logged in to the server/,
  slack: /invalid_auth|not_authed|token_revoked/,
});

export function senderOf(lowerCaseText: string): string | undefined {
  return OWN_MESSAGES.find(([, message]) => message.test(lowerCaseText))?.[0];
}

/** One credential opens all of their products, each of which has limits and outages of its own. */
export const PROVIDERS = wordSet('amazon aws azure gcp google microsoft');

/** Kinds of server, of which a fleet may use several. Any name of one instance says more than these do. */
export const ENGINES = wordSet(`
  postgres postgresql pg mysql mariadb mongo mongodb redis memcached kafka rabbitmq elasticsearch opensearch
  clickhouse cassandra nginx docker registry smtp ldap sftp vpn s3 kubernetes terraform helm
`);
