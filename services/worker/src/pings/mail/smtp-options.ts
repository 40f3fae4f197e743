import { unescape } from 'node:querystring';
import { domainToASCII } from 'node:url';
import { readCaFile, type Settings, UserError } from '@agent-center/runtime';

export interface MailServer {
  from: string;
  /** That of the sender's address. */
  domain: string;
  /** As Nodemailer names them. */
  options: {
    host: string;
    port: number;
    secure: boolean;
    requireTLS: boolean;
    ignoreTLS: boolean;
    auth?: { user: string; pass: string };
    tls: { ca?: string };
  };
}

/** Undefined if mail is not set up. It throws if the settings contradict each other. */
export function mailServerOf(settings: Settings): MailServer | undefined {
  const { SMTP_URL, SMTP_PASSWORD, SMTP_FROM: from, SMTP_STARTTLS } = settings;
  if (!SMTP_URL && !from) return undefined;
  if (!SMTP_URL || !from) throw new UserError('Set both SMTP_URL and SMTP_FROM, or neither.');
  const url = new URL(SMTP_URL);
  const [user, pass] = [unescape(url.username), SMTP_PASSWORD ?? unescape(url.password)];
  if (pass && !user)
    throw new UserError('SMTP_URL names no user for the password. Use smtp://user@host:587.');
  if (user && !pass) throw new UserError('SMTP_URL names a user. Set SMTP_PASSWORD too.');
  const secure = url.protocol === 'smtps:' || url.port === '465';
  const startTls = SMTP_STARTTLS ?? (user ? 'required' : 'optional');
  return {
    from,
    domain: domainToASCII(from.replace(/^.*@|>$/g, '')) || 'agent-center.invalid',
    options: {
      host: url.hostname.replace(/[[\]]/g, ''),
      port: Number(url.port) || (secure ? 465 : 587),
      secure,
      requireTLS: !secure && startTls === 'required',
      ignoreTLS: !secure && startTls === 'off',
      auth: user ? { user, pass } : undefined,
      tls: { ca: readCaFile(settings, 'SMTP_CA_FILE') },
    },
  };
}
