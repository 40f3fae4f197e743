import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { choice, Flag, Link } from '@agent-center/contracts';
import { z } from 'zod';
import { AdminGroups, ReaderGroups } from './groups.ts';
import { ScrubPatterns } from './scrub-patterns.ts';

function wholeNumber(min: number, max: number): z.ZodNumber {
  const error = `Use a whole number from ${min} to ${max}.`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error) as z.ZodNumber;
}

const Port = wholeNumber(0, 65_535);

const HttpUrl = z
  .url({ protocol: /^https?$/, error: 'Use an address that starts with http:// or https://.' })
  .transform((url) => new URL(url))
  .transform(({ origin, pathname }) => origin + pathname.replace(/\/+$/, ''));

const DatabaseUrl = z
  .string()
  .refine((url) => !/^sqlite\b/i.test(url), {
    error: 'SQLite is not supported. Use a postgresql:// address, or unset it for the embedded Postgres.',
    abort: true,
  })
  // Accept SQLAlchemy's form of the URL, which names a driver in the scheme: "postgresql+psycopg://".
  .overwrite((url) => url.replace(/^(postgres(?:ql)?)\+\w+:/, '$1:'))
  .regex(/^postgres(ql)?:\/\//, 'Use an address like postgresql://user:password@host:5432/database.');

// The slashes matter: "redis:6379", a host and a port, also parses as a URL.
const RedisUrl = z
  .string()
  .refine(
    (url) => /^rediss?:\/\//.test(url) && URL.canParse(url),
    'Use an address like redis://:password@host:6379.',
  );

const SmtpUrl = z
  .string()
  .refine(
    (url) => /^smtps?:\/\/[^?#]+$/i.test(url) && /^\/?$/.test(URL.parse(url)?.pathname ?? '-'),
    'Use an address like smtp://user@host:587, or smtps:// for port 465. Put the password in SMTP_PASSWORD.',
  );

const Sender = z
  .string()
  .regex(
    /^([^<>\r\n]*<[^\s<>@,;]+@[^\s<>@,;]+>|[^\s<>@,;]+@[^\s<>@,;]+)$/,
    'Use an address like agents@example.com, or Agent Center <agents@example.com>.',
  );

const TraceUrlTemplate = z
  .string()
  .refine(
    (template) =>
      template.includes('{trace_id}') && Link.safeParse(template.replace(/\{\w+\}/g, '0')).success,
    'Use an address with {trace_id} in it, such as https://jaeger.example.com/trace/{trace_id}.',
  )
  // Anything else would stay in every link, as would the "$" of ${trace_id} and the outer braces of {{trace_id}}.
  .refine(
    (template) =>
      !/\{[\w-]+\}/.test(template.replace(/(?<![${])\{(trace_id|span_id|service|start_ms|end_ms)\}/g, '0')),
    'Use only {trace_id}, {span_id}, {service}, {start_ms} and {end_ms}, with single braces and no "$".',
  );

const TrustProxy = z
  .string()
  .transform((value): boolean | number | string =>
    /^\d+$/.test(value) ? Number(value) : (z.stringbool().safeParse(value).data ?? value),
  );

/** A list that is separated by commas or spaces. Every item must match `word`. */
function list(word: RegExp, error: string): z.ZodType<string[], string> {
  return z
    .string()
    .transform((value) => [...new Set(value.toLowerCase().match(/[^\s,]+/g))])
    .refine((words) => words.length > 0 && words.every((each) => word.test(each)), error);
}

const Namespaces = list(
  /^(\*|[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)$/,
  'Use names of namespaces with commas between, or * for all of them.',
).transform((names) => (names.includes('*') ? ('all' as const) : names));
export type Namespaces = z.output<typeof Namespaces>;

const Sentinels = list(
  /^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/,
  'Use addresses like host:26379, with commas between.',
).transform((addresses) =>
  addresses.map((address) => {
    const [host = '', port = 26_379] = address.split(/:(?=\d+$)/);
    return { host: host.replace(/[[\]]/g, ''), port: Number(port) };
  }),
);

const PrivateHosts = list(
  /^([\w.-]+|\[[\da-f:]+\])$/,
  'Use true, or host names with commas between and no scheme or port.',
).transform((hosts): boolean | string[] => z.stringbool().safeParse(hosts.join()).data ?? hosts);

/** A user id with no account, such as OpenShift assigns, may have no home. Container runtimes then use "/". */
function userHome(): string {
  try {
    return homedir();
  } catch {
    return '/';
  }
}

const Path = z.string().transform((path) => resolve(path.replace(/^~(?=$|[/\\])/, userHome())));

const EmbeddedPostgres = z.union(
  [
    choice(['auto', 'installed', 'bundled']),
    z
      .string()
      .regex(/[/\\]/)
      .pipe(Path)
      .transform((path) => ({ path })),
  ],
  { error: 'Use auto, installed, bundled, or a folder such as /usr/lib/postgresql/18/bin.' },
);

export const settingFields = {
  HOST: z.string().default('127.0.0.1'),
  PORT: Port.default(8765),
  PUBLIC_URL: HttpUrl.optional(),
  TRUST_PROXY: TrustProxy.default(false),
  AGENT_CENTER_HOME: Path.default(() => join(userHome(), '.agent-center')),
  EMBEDDED_POSTGRES: EmbeddedPostgres.default('auto'),
  DATABASE_URL: DatabaseUrl.optional(),
  DATABASE_PASSWORD: z.string().optional(),
  DATABASE_CA_FILE: Path.optional(),
  DATABASE_POOL_SIZE: wholeNumber(2, 1000).default(10),
  REDIS_URL: RedisUrl.optional(),
  REDIS_PASSWORD: z.string().optional(),
  REDIS_CA_FILE: Path.optional(),
  REDIS_SENTINELS: Sentinels.optional(),
  REDIS_SENTINEL_PASSWORD: z.string().optional(),
  INGEST_URL: HttpUrl.optional(),
  API_URL: HttpUrl.optional(),
  ADMIN_PASSWORD: z.string().optional(),
  ALLOW_INSECURE_BIND: Flag.default(false),
  // This URL is not normalised, because it must equal the provider's `issuer` exactly.
  OIDC_ISSUER: z.url({ protocol: /^https?$/, error: "Use the provider's https:// address." }).optional(),
  OIDC_CLIENT_ID: z.string().optional(),
  OIDC_CLIENT_SECRET: z.string().optional(),
  OIDC_SCOPES: z.string().default('openid email profile'),
  OIDC_GROUPS_CLAIM: z.string().default('groups'),
  OIDC_ADMIN_GROUPS: AdminGroups.default([]),
  OIDC_READER_GROUPS: ReaderGroups.default([]),
  PUSH_CONTACT: z
    .url({ protocol: /^(mailto|https)$/, error: 'Use a mailto: or https:// address.' })
    .optional(),
  ALLOW_PRIVATE_DESTINATIONS: PrivateHosts.default(false),
  SMTP_URL: SmtpUrl.optional(),
  SMTP_PASSWORD: z.string().optional(),
  SMTP_FROM: Sender.optional(),
  SMTP_STARTTLS: choice(['required', 'optional', 'off']).optional(),
  SMTP_CA_FILE: Path.optional(),
  REQUIRE_DECLARED_FLEETS: Flag.default(false),
  RETENTION_DAYS: wholeNumber(0, 36_500).default(90),
  PRUNE_EVERY_HOURS: wholeNumber(0, 8760).default(24),
  RATE_LIMIT_PER_MINUTE: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(600),
  INGEST_WAIT_MS: wholeNumber(0, 600_000).default(2000),
  BACKLOG_LIMIT: wholeNumber(1, Number.MAX_SAFE_INTEGER).default(250_000),
  SIGNAL_RATE_LIMIT_PER_MINUTE: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(60_000),
  SIGNAL_BACKLOG_LIMIT: wholeNumber(1, Number.MAX_SAFE_INTEGER).default(10_000),
  SIGNAL_RETENTION_DAYS: wholeNumber(0, 36_500).optional(),
  TRACE_URL_TEMPLATE: TraceUrlTemplate.optional(),
  SCRUB_SECRETS: Flag.default(true),
  SCRUB_PATTERNS: ScrubPatterns.default([]),
  POD_IDENTITY_NAMESPACES: Namespaces.optional(),
  POD_IDENTITY_AUDIENCE: z.string().default('agent-center'),
  JOB_WATCH_NAMESPACES: Namespaces.optional(),
  JOB_WATCH_SELECTOR: z.string().default('agent-center/watch=true'),
  KUBECONFIG_FILE: Path.optional(),
  SHUTDOWN_DELAY_MS: wholeNumber(0, 600_000).optional(),
  METRICS_PORT: Port.optional(),
  LOG_LEVEL: choice(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
};

export type Settings = z.output<z.ZodObject<typeof settingFields>>;

/** A server is open if it has no way to sign in. Whoever can reach it is then its admin. */
export function isOpen({ ADMIN_PASSWORD, OIDC_ISSUER }: Settings): boolean {
  return !ADMIN_PASSWORD && !OIDC_ISSUER;
}

/** The path under which everything is hosted: "" or "/agents". */
export function basePathOf({ PUBLIC_URL }: Settings): string {
  return PUBLIC_URL ? new URL(PUBLIC_URL).pathname.replace(/\/$/, '') : '';
}
