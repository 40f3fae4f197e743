import {
  allowsPrivateAddress,
  choosePath,
  invalid,
  PrivateAddressError,
  type Settings,
  within,
} from '@agent-center/runtime';

const LOOKUP_TIMEOUT_MS = 2000;

/**
 * Refuses a private address when it is saved, so that the person learns of it at once. The worker checks
 * again at each attempt, because a name can resolve differently later.
 */
export async function checkAddress(loc: string, address: string, settings: Settings): Promise<void> {
  const url = new URL(address);
  const found = await within(
    LOOKUP_TIMEOUT_MS,
    choosePath(url, settings).catch((error: unknown) => error),
  );
  if (found instanceof PrivateAddressError) throw invalid([{ loc, msg: found.message }]);
  if (loc === 'endpoint' && url.protocol !== 'https:' && !allowsPrivateAddress(url, settings))
    throw invalid([{ loc, msg: 'Send an address that starts with https://.' }]);
}
