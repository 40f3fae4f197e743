import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificate } from './certificates.ts';
import { Child } from './child.ts';
import { reservePort } from './ports.ts';
import { pathOf } from './programs.ts';

const PASSWORD = 'p@ss/word#1';

/** Mailpit, a real SMTP server, on loopback. It needs STARTTLS and a login, and takes mail only for example.com. */
export async function startMailServer(folder: string) {
  const [smtpPort, port, { cert, key }] = [
    await reservePort(),
    await reservePort(),
    await makeCertificate(folder),
  ];
  const [api, users] = [`http://127.0.0.1:${port}/api/v1`, join(folder, 'users')];
  writeFileSync(users, `feed@example.com:${PASSWORD}\n`);
  const flags = [
    ...[
      '--smtp',
      `127.0.0.1:${smtpPort}`,
      '--listen',
      `127.0.0.1:${port}`,
      '--database',
      join(folder, 'mail.db'),
    ],
    ...['--smtp-tls-cert', cert, '--smtp-tls-key', key, '--smtp-require-starttls', '--smtp-auth-file', users],
    ...['--smtp-allowed-recipients', '@example\\.com$', '--smtp-strict-rfc-headers', '--smtp-disable-rdns'],
    ...['--disable-version-check', '--enable-chaos'],
  ];
  const isReady = async () => (await fetch(`${api}/messages`)).ok;
  const child = await new Child(pathOf('mailpit'), flags, { env: {} }, isReady).start();
  const read = async (path: string): Promise<any> => (await fetch(api + path)).json();

  return {
    settings: {
      SMTP_URL: `smtp://feed@example.com@127.0.0.1:${smtpPort}`,
      SMTP_PASSWORD: PASSWORD,
      SMTP_FROM: 'Agent Center <feed@example.com>',
      SMTP_CA_FILE: cert,
    },
    /** The oldest first. */
    async mailsTo(address: string) {
      const { messages } = await read(`/search?query=${encodeURIComponent(`to:${address}`)}`);
      return Promise.all(
        messages.toReversed().map(async ({ ID }) => ({
          ...(await read(`/message/${ID}`)),
          headers: await read(`/message/${ID}/headers`),
        })),
      );
    },
    /** It answers every sender with this code, until this is called with none. */
    async refuseWith(code?: number) {
      const body = JSON.stringify({ Sender: { ErrorCode: code ?? 451, Probability: code ? 100 : 0 } });
      await fetch(`${api}/chaos`, { method: 'PUT', body });
    },
    stop: () => child.stop('SIGKILL'),
  };
}
