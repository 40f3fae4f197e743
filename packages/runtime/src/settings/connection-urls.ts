import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Settings } from './fields.ts';
import { UserError } from '../process/user-error.ts';

/**
 * Splits a Postgres URL at its query. `URL` cannot parse the form for a Unix socket, which has no host. In a URL
 * with a space or a stray percent sign, the driver decodes only the escapes that are two digits, and so does this.
 */
function splitQuery(url: string): [address: string, parameters: URLSearchParams] {
  const isRaw = / |%(?![\da-f]{2}|.?$)/i.test(url);
  const [address = '', ...query] = (isRaw ? url.replace(/ |%(?!\d\d)/g, encodeURIComponent) : url).split('?');
  return [address, new URLSearchParams(query.join('?'))];
}

/** A parameter of a Postgres URL. If it is there twice, the last one counts. */
export function parameterOf(url: string, name: string): string | undefined {
  return splitQuery(url)[1].getAll(name).at(-1) || undefined;
}

/** Sets parameters of a Postgres URL, and removes those that are undefined. They override the rest of the URL. */
export function withParameters(url: string, changes: Record<string, string | undefined>): string {
  const [address, parameters] = splitQuery(url);
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined) parameters.delete(name);
    else parameters.set(name, value);
  }
  return parameters.size === 0 ? address : `${address}?${parameters.toString()}`;
}

/** A Postgres URL whose connections see only `schema`, and keep any other options. */
export function withSearchPath(url: string, schema: string): string {
  const quoted = `"${schema.replaceAll('"', '""')}"`.replace(/[\s\\]/g, '\\$&');
  const given = parameterOf(url, 'options') ?? process.env.PGOPTIONS ?? '';
  return withParameters(url, { options: `${given} -c search_path=${quoted}`.trim() });
}

function databaseUrl(url: string, { DATABASE_PASSWORD, DATABASE_CA_FILE }: Settings): string {
  const sslmode = parameterOf(url, 'sslmode') === 'verify-ca' ? 'verify-ca' : 'verify-full';
  return withParameters(url, {
    ...(DATABASE_PASSWORD && { password: DATABASE_PASSWORD }),
    ...(DATABASE_CA_FILE && { sslmode, sslrootcert: DATABASE_CA_FILE }),
  });
}

function redisUrl(url: string, { REDIS_PASSWORD }: Settings): string {
  if (!REDIS_PASSWORD) return url;
  return Object.assign(new URL(url), { password: encodeURIComponent(REDIS_PASSWORD) }).href;
}

/** Merges the separate password and CA settings into the connection URLs, so that every client gets them. */
export function withConnectionSettings(settings: Settings): Settings {
  const { DATABASE_URL, REDIS_URL } = settings;
  return {
    ...settings,
    DATABASE_URL: DATABASE_URL && databaseUrl(DATABASE_URL, settings),
    REDIS_URL: REDIS_URL && redisUrl(REDIS_URL, settings),
  };
}

/** Reads the CA certificates from the file that a setting names. Returns undefined if it is not set. */
export function readCaFile(
  settings: Settings,
  name: 'DATABASE_CA_FILE' | 'REDIS_CA_FILE' | 'SMTP_CA_FILE',
): string | undefined {
  const path = settings[name];
  if (!path) return undefined;
  try {
    const pem = readFileSync(path, 'utf8');
    // Parse it now to fail early. TLS would silently ignore an invalid file, and then trust no server.
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new UserError(
      `${name} is not valid. Use a readable file of PEM certificates (${(error as Error).message}).`,
    );
  }
}

const UNKNOWN_AUTHORITY = /^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|SELF_SIGNED_CERT|^CERT_SIGNATURE_FAILURE/;

/** What was wrong with a server's certificate, if that is why a connection failed. */
export function certificateFault(error: unknown): 'authority' | 'name' | 'dates' | undefined {
  const { code = '' } = error as { code?: string };
  if (UNKNOWN_AUTHORITY.test(code)) return 'authority';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'name';
  return code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID' ? 'dates' : undefined;
}
