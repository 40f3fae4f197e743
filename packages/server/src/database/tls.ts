import { certificateFault, parameterOf, withParameters } from '@agent-center/runtime';

/** One way to connect. The driver's own reading of `sslmode` differs from libpq's, and is due to change. */
export interface TlsChoice {
  url: string;
  /** What it leaves unprotected, if that should be logged. */
  warning?: string;
}

/**
 * The ways to connect that the URL allows, the safest first. Unlike in libpq, `allow`, `prefer` and `require` check
 * the certificate. Version 1.0.0 did, and a fallback would give the password to whoever answers at a restart.
 */
export function tlsChoices(given: string): TlsChoice[] {
  const usesSystemRoots = parameterOf(given, 'sslrootcert') === 'system';
  const url = usesSystemRoots ? withParameters(given, { sslrootcert: undefined }) : given;
  const mode = usesSystemRoots ? 'verify-full' : parameterOf(url, 'sslmode');
  const hasAuthority = parameterOf(url, 'sslrootcert') !== undefined;
  const isDriversChoice = parameterOf(url, 'uselibpqcompat') === 'true' && !mode?.startsWith('verify-');
  if (!mode || mode === 'disable' || mode === 'no-verify' || isDriversChoice) return [{ url }];

  const verified = { url: withParameters(url, { sslmode: 'verify-full' }) };
  // Anyone can get a certificate from a public authority, so without a private one only the name proves anything.
  if (mode === 'verify-ca' && hasAuthority) {
    const warning =
      'The certificate of Postgres is for another name, which sslmode=verify-ca allows. Only its authority is checked.';
    return [verified, { url: withParameters(url, { uselibpqcompat: 'true' }), warning }];
  }
  return [verified];
}

/** Calls `connect` in each way that the URL allows, until the certificate is not what makes it fail. */
export async function negotiateTls<Result>(
  url: string,
  connect: (url: string) => Promise<Result>,
): Promise<TlsChoice & { result: Result }> {
  let failure: unknown;
  for (const choice of tlsChoices(url)) {
    try {
      return { ...choice, result: await connect(choice.url) };
    } catch (error) {
      if (!certificateFault(error)) throw error;
      failure = error;
    }
  }
  throw failure;
}
