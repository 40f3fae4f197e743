import { addressesIn, type PendingPing } from '@agent-center/store/pings';
import { emailOf } from '../formats/email.ts';
import { withTimeout } from '../send-request.ts';
import { detailOfMailError, type MailError } from './mail-detail.ts';
import type { MailServer } from './smtp-options.ts';

export interface MailOutcome {
  /** The recipients that the server has taken the mail for, in this attempt or an earlier one. */
  accepted: string[];
  /** Why it did not take it for the others. */
  failures: MailError[];
}

/** Throws if the server gave no answer. A recipient who has the mail from an earlier attempt is left out. */
export async function sendMail(
  { from, domain, options }: MailServer,
  ping: PendingPing,
  link: string | undefined,
  evicted: AbortSignal,
): Promise<MailOutcome> {
  const { createTransport } = await import('nodemailer');
  const [to, earlier] = [addressesIn(ping.destination.url), ping.content.accepted ?? []];
  const envelope = { from, to: to.filter((address) => !earlier.includes(address)) };
  try {
    const { rejectedErrors = [] } = await withTimeout(evicted, (signal) =>
      createTransport(options).sendMail({ ...emailOf(ping, link, domain), from, to, envelope, signal }),
    );
    const failures = rejectedErrors as MailError[];
    return {
      accepted: to.filter((address) => !failures.some(({ recipient }) => recipient === address)),
      failures,
    };
  } catch (error) {
    const failure = error as MailError;
    if (!failure.response) throw failure;
    return { accepted: earlier, failures: failure.rejectedErrors ?? [failure] };
  }
}

export function detailOfMail({ accepted, failures }: MailOutcome): string {
  const [first] = failures;
  if (!first) return 'The mail server accepted it';
  const others = failures.length > 1 ? ` It refused ${failures.length - 1} more.` : '';
  return `${accepted.length > 0 ? 'Not everyone got it. ' : ''}${detailOfMailError(first)}${others}`;
}
