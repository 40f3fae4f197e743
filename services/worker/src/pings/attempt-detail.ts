import { STATUS_CODES } from 'node:http';
import { PrivateAddressError, UncheckedNameError, UserError } from '@agent-center/runtime';
import { describeProxy, ProxyError } from '@agent-center/runtime/proxy';
import type { StoredDestination } from '@agent-center/store/pings';
import { AddressRefusedError, type PingResponse } from './send-request.ts';
import { DestinationBusyError } from './send-slots.ts';

export class UnbuiltRequestError extends Error {}

/** Errors whose own message says what to do. */
const EXPLAINED = [PrivateAddressError, UncheckedNameError, ProxyError, UserError];

/** By an error's code, or else its name. The first that matches is used. */
const NETWORK_FAILURES: [RegExp, string][] = [
  [/^ECONNREFUSED$/, 'Nothing listens at that address. Check its host and port, and that the service runs.'],
  [/^ENOTFOUND$/, 'No host has that name. Check its spelling. If only a proxy knows it, set HTTPS_PROXY.'],
  [
    /^EAI_/,
    "Its name could not be looked up. Check the workers' DNS, or set HTTPS_PROXY if they need a proxy.",
  ],
  [
    /^(E(HOST|NET)(UNREACH|DOWN)|EADDRNOTAVAIL|EACCES|EPERM)$/,
    'The network has no way to it. Let the workers through the firewall, or set HTTPS_PROXY.',
  ],
  [
    /^(ABORT_ERR|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT)$/,
    'It did not answer in time. Check that it runs, and that the workers may reach it or have HTTPS_PROXY set.',
  ],
  [
    /^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/,
    'It closed the connection without an answer. Check its log, and whether the address needs https://.',
  ],
  [
    /^CERT_(HAS_EXPIRED|NOT_YET_VALID)$/,
    "Its certificate is out of date. Renew it, or check the workers' clock.",
  ],
  [/ALTNAME/, 'Its certificate is for another name. Use the name that the certificate has.'],
  [
    /CERT|UNABLE_TO_VERIFY/,
    "Its certificate is not trusted. Give the workers its authority's certificate in NODE_EXTRA_CA_CERTS.",
  ],
  [
    /^(EPROTO$|ERR_SSL_)/,
    'No secure connection could be made. Check its port, and whether the address needs http://.',
  ],
  [/^(HPE_|HTTPParserError$)/, 'What answered is not a web server. Check the port in the address.'],
];

function explainError(error: NodeJS.ErrnoException): string {
  if (EXPLAINED.some((type) => error instanceof type)) return error.message;
  if (error instanceof DestinationBusyError) return 'It has not answered earlier pings yet';
  if (error instanceof UnbuiltRequestError) return "The request could not be made. The worker's log says why";
  if (error instanceof AddressRefusedError)
    return 'The proxy refused its IP address. If the proxy allows hosts only by name, the operator can allow this one in ALLOW_PRIVATE_DESTINATIONS.';
  const code = error.code ?? error.name;
  const [, explanation] = NETWORK_FAILURES.find(([pattern]) => pattern.test(code)) ?? [];
  return (
    explanation ?? `It could not be reached (${code}). Check the address, and that the workers may reach it.`
  );
}

function cureFor({ status, proxy }: PingResponse, kind: StoredDestination['kind']): string | undefined {
  if (status < 300) return undefined;
  if (proxy && (status === 403 || status >= 500))
    return `That may be the answer of ${describeProxy(proxy)}. Allow the host there, or name it in NO_PROXY.`;
  if (status === 429) return 'It is getting too many requests. Raise its limit, or send it fewer cards.';
  if (status === 408 || status >= 500) return 'The fault is at its end, so test it again later.';
  if (kind === 'push') return 'The push service refused it. Remove the device, and add it again.';
  if (kind === 'pagerduty' && status === 400)
    return 'PagerDuty refused the event. Check the routing key, and whether the account needs the address for the EU.';
  if (status < 400) return 'Redirects are not followed, so add the address that it leads to.';
  if (status === 401 || status === 403)
    return 'It refused access. Add it again with a valid address or token.';
  if (status === 404 || status === 410) return 'Nothing is at that address. Add it again with the right one.';
  if (status === 413) return 'Raise its limit on the size of a request.';
  return 'It did not accept the ping. Check its address, and that it was added as the right kind.';
}

/** What came of an attempt, for the person who tests a destination or reads its log. */
export function detailOf(outcome: PingResponse | Error, kind: StoredDestination['kind']): string {
  if (outcome instanceof Error) return explainError(outcome);
  const { status } = outcome;
  return [`${status} ${STATUS_CODES[status] ?? ''}`.trim(), cureFor(outcome, kind)]
    .filter(Boolean)
    .join('. ');
}
