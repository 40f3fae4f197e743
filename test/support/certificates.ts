import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pathOf } from './programs.ts';
import { unique } from './scratch.ts';

export interface Certificate {
  cert: string;
  key: string;
}

/** The files of a certificate for 127.0.0.1 and `hosts`. It is its own authority, unless one is given to sign it. */
export async function makeCertificate(
  folder: string,
  authority?: Certificate,
  hosts: string[] = [],
): Promise<Certificate> {
  const name = unique('tls');
  const [cert, key] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const names = ['IP:127.0.0.1', ...hosts.map((host) => `DNS:${host}`)].join();
  await promisify(execFile)(pathOf('openssl'), [
    ...'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 7'.split(' '),
    ...['-subj', `/CN=${name}`, '-addext', `subjectAltName=${names}`, '-keyout', key, '-out', cert],
    ...(authority ? ['-CA', authority.cert, '-CAkey', authority.key] : []),
  ]);
  chmodSync(key, 0o600);
  return { cert, key };
}
