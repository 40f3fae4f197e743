import type { LookupAddress } from 'node:dns';
import { type HttpProxy, proxyFor } from '../proxy/index.ts';
import type { Settings } from '../settings/fields.ts';
import { allowsPrivateAddress, permittedAddresses } from './private-addresses.ts';

/** Slack, ntfy, PagerDuty and the push services. No reader can make one of these names lead to a private address. */
const KNOWN_SERVICES =
  /^(hooks\.slack\.com|ntfy\.sh|events(\.eu)?\.pagerduty\.com|fcm\.googleapis\.com|.+\.(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))$/;

/** How a destination is reached. With no `addresses`, the proxy is given its name. */
export type NetworkPath =
  | { proxy?: HttpProxy; addresses: LookupAddress[] }
  | { proxy: HttpProxy; addresses?: undefined };

/** The name cannot be looked up here, and is not one that the proxy may be trusted with. */
export class UncheckedNameError extends Error {
  constructor() {
    super(
      'Its name cannot be looked up here, so it might be private. Check the address. If only the proxy can look it up, the operator can allow its host in ALLOW_PRIVATE_DESTINATIONS.',
    );
  }
}

/**
 * Throws unless the destination may be reached. A proxy that looked a name up for itself could find a private
 * address, so it is given the addresses that were checked here, unless the name needs no check.
 */
export async function choosePath(url: URL, settings: Settings): Promise<NetworkPath> {
  const proxy = proxyFor(url);
  if (proxy && (allowsPrivateAddress(url, settings) || KNOWN_SERVICES.test(url.hostname))) return { proxy };
  try {
    return { proxy, addresses: await permittedAddresses(url, settings) };
  } catch (error) {
    throw proxy && (error as NodeJS.ErrnoException).syscall === 'getaddrinfo'
      ? new UncheckedNameError()
      : error;
  }
}
