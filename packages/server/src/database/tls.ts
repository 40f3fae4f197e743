import { certificateFault, parameterOf, withParameters } from '@agent-center/runtime';

/** One way to connect. The driver's own reading of `sslmode` differs from libpq's, and is due to change. */
export interface TlsChoice {
  url: string;
  /** What it leaves unprotected, if that should be logged. */
  warning?: string;
}

/**
 * The ways to connect that the URL allows, the safest first. They follow libpq, except that `require` checks the
 * certificate: version 1.0.0 did, and the URLs that hosted services hand out rely on it.
 */
export function tlsChoices(given: string): TlsChoice[] {
  const usesSystemRoots = parameterOf(given, 'sslrootcert') === 'system';
  const url = usesSystemRoots ? withParameters(given, { sslrootcert: undefined }) : given;
  const mode = usesSystemRoots ? 'verify-full' : parameterOf(url, 'sslmode');
  const hasAuthority = parameterOf(url, 'sslrootcert') !== undefined;
  const isDriversChoice = parameterOf(url, 'uselibpqcompat') === 'true' && !mode?.startsWith('verify-');
  if (!mode || mode === 'disable' || mode === 'no-verify' || isDriversChoice) return [{ url }];

  const inMode = (sslmode: string): string => withParameters(url, { sslmode });
  const verified = { url: inMode('verify-full') };
  // Anyone can get a certificate from a public authority, so without a private one only the name proves anything.
  if (mode === 'verify-ca' && hasAuthority) {
    const warning =
      'The certificate of Postgres is for another name, which sslmode=verify-ca allows. Only its authority is checked.';
    return [verified, { url: withParameters(url, { uselibpqcompat: 'true' }), warning }];
  }
  if ((mode === 'prefer' || mode === 'allow') && !hasAuthority) {
    const because = `which sslmode=${mode} allows. Use sslmode=verify-full to forbid that.`;
    return [
      verified,
      { url: inMode('no-verify'), warning: `The certificate of Postgres is not checked, ${because}` },
      { url: inMode('disable'), warning: `The connection to Postgres is not encrypted, ${because}` },
    ];
  }
  return [verified];
}

export function offersNoTls(error: unknown): boolean {
  return (error as Error).message === 'The server does not support SSL connections';
}

/** Calls `connect` in each way that the URL allows, until TLS is not what makes it fail. */
export async function negotiateTls<Result>(
  url: string,
  connect: (url: string) => Promise<Result>,
): Promise<TlsChoice & { result: Result }> {
  let failure: unknown;
  for (const choice of tlsChoices(url)) {
    try {
      return { ...choice, result: await connect(choice.url) };
    } catch (error) {
      if (!certificateFault(error) && !offersNoTls(error)) throw error;
      failure = error;
    }
  }
  throw failure;
}
