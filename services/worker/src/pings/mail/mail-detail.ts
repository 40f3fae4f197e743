import { certificateFault } from '@agent-center/runtime';

/** What Nodemailer adds to an error. */
export interface MailError extends Error {
  code?: string;
  /** The system's own code, where Nodemailer has replaced it. */
  originalCode?: string;
  command?: string;
  response?: string;
  /** The server answered 5xx, so trying again would not help. */
  permanent?: boolean;
  recipient?: string;
  /** One for each recipient that the server refused. */
  rejectedErrors?: MailError[];
}

const CERTIFICATE_CURES = {
  authority: "The mail server's certificate is not trusted. Set SMTP_CA_FILE to its authority's certificate.",
  name: "The mail server's certificate is for another name. Use that name in SMTP_URL.",
  dates: "The mail server's certificate is out of date. Renew it, or check the workers' clock.",
};

function cureFor({ code, originalCode, command, recipient, response = '' }: MailError): string {
  const fault = certificateFault({ code: originalCode ?? code });
  if (fault) return CERTIFICATE_CURES[fault];
  if (/^530.*STARTTLS/is.test(response)) return 'The mail server needs STARTTLS. Unset SMTP_STARTTLS.';
  if (code === 'EAUTH' || code === 'ENOAUTH')
    return 'The mail server refused the login. Check the user in SMTP_URL, and SMTP_PASSWORD.';
  if (code === 'ETLS' || /^(EPROTO$|ERR_SSL_)/.test(originalCode ?? ''))
    return 'No secure connection to the mail server could be made. Check whether SMTP_URL needs smtp:// or smtps://, and SMTP_STARTTLS.';
  if (recipient) return `The mail server refused ${recipient}.`;
  if (command === 'MAIL FROM')
    return 'The mail server refused the sender. Check SMTP_FROM, and whether it needs a login.';
  if (code === 'EENVELOPE' || code === 'EMESSAGE') return 'The mail server refused the mail.';
  if (code === 'EDNS') return "The mail server's name could not be looked up. Check SMTP_URL.";
  if (code === 'ETIMEDOUT' || code === 'EABORT')
    return 'The mail server did not answer in time. Check SMTP_URL, whether it needs smtps://, and that the workers may reach it.';
  return `The mail server could not be reached (${originalCode ?? code}). Check SMTP_URL, and that the workers may reach it.`;
}

/** The operator chose the mail server, so unlike another destination's, its answer may be shown. */
export function detailOfMailError(error: MailError): string {
  const answer = error.response?.replace(/[\s\p{Cc}]+/gu, ' ').slice(0, 200);
  return answer ? `${cureFor(error)} It said: ${answer}` : cureFor(error);
}
