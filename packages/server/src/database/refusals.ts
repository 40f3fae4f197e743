import { certificateFault, UserError } from '@agent-center/runtime';
import { IncompatibleSchema, IndexBuildFailed } from '@agent-center/store';

/** A primary is also read-only for a moment during a failover, so a replica of a cluster waits for this to pass. */
export class ReadOnlyDatabase extends UserError {
  constructor() {
    super(
      'This Postgres is read-only. Give DATABASE_URL the address of the primary, and turn off default_transaction_read_only.',
    );
  }
}

export function isRefusedByPooler(error: unknown): boolean {
  return /unsupported.* startup parameter/i.test((error as Error).message);
}

const FOR_CERTIFICATE = {
  authority:
    "Set DATABASE_CA_FILE to your provider's authority, or use sslmode=no-verify to encrypt without checking the server.",
  name: 'Use the name that the certificate has, or use sslmode=verify-ca with DATABASE_CA_FILE to check only its authority.',
  dates: "Renew the server's certificate, or correct this machine's clock.",
};

/** Each is matched against the error's code and message, as in "42501 permission denied for schema public". */
const CURES: [RegExp, string][] = [
  [/does not support SSL connections$/, 'Turn on its TLS, or use sslmode=disable without DATABASE_CA_FILE.'],
  [
    /^28000 .*(no encryption|SSL off)|^08P01 SSL required/,
    'Add sslmode=verify-full to DATABASE_URL, or set DATABASE_CA_FILE.',
  ],
  [
    /^(42501|0A000|58P01) .*extension/,
    'Have an administrator allow pg_trgm, and run `CREATE EXTENSION pg_trgm` in this database.',
  ],
  [/^42704 .*gin_trgm_ops/, 'Grant this role USAGE on the schema that holds pg_trgm.'],
  [
    /^(42501 .*schema|3F000)/,
    'Grant this role USAGE and CREATE on the schema, or name one of its own with ?schema= in DATABASE_URL.',
  ],
  [/^42501/, 'Connect as the role that owns the tables.'],
  [
    /^42P07/,
    "If that is another application's, give Agent Center a schema of its own with ?schema= in DATABASE_URL.",
  ],
  [
    /^ERR_INVALID_URL/,
    'Give DATABASE_URL one host, and put a password that has punctuation in DATABASE_PASSWORD.',
  ],
  [/^ENOENT .*open/, 'Correct the file that sslrootcert, sslcert or sslkey names in DATABASE_URL.'],
];

/** What to do about an error that waiting cannot cure, if it is one that is known. */
function cureFor(error: unknown): string | undefined {
  const fault = certificateFault(error);
  if (fault) return FOR_CERTIFICATE[fault];
  if (isRefusedByPooler(error))
    return 'The pooler does not pass that on, so remove it from DATABASE_URL, and set it with ALTER ROLE instead.';
  const { code, message } = error as NodeJS.ErrnoException;
  return CURES.find(([pattern]) => pattern.test(`${code} ${message}`))?.[1];
}

function explainsItself(error: unknown): error is Error {
  return (
    error instanceof UserError || error instanceof IncompatibleSchema || error instanceof IndexBuildFailed
  );
}

export function asUserError(error: unknown): UserError {
  if (explainsItself(error)) return new UserError(error.message);
  const { message, code } = error as NodeJS.ErrnoException;
  const cure = cureFor(error) ?? 'Check DATABASE_URL, and that its server is up.';
  return new UserError(`Postgres cannot be used: ${message.trim() || code}. ${cure}`);
}

/** Whether retrying is useless, as it is after a wrong password, database, permission or certificate. */
export function isFinal(error: unknown): boolean {
  if (error instanceof ReadOnlyDatabase) return false;
  const { code = '', severity } = error as { code?: string; severity?: string };
  return (
    explainsItself(error) ||
    cureFor(error) !== undefined ||
    (severity !== undefined && !/^(08|25006|40|53|57)/.test(code))
  );
}
