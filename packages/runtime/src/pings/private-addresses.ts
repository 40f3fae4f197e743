import { lookup } from 'node:dns/promises';
import type { LookupAddress } from 'node:dns';
import { BlockList, isIP } from 'node:net';
import { hostOf } from '../proxy/index.ts';
import type { Settings } from '../settings/fields.ts';

function subnets(family: 'ipv4' | 'ipv6', cidrs: string): BlockList {
  const list = new BlockList();
  for (const [address = '', bits] of cidrs.split(/\s+/).map((subnet) => subnet.split('/')))
    list.addSubnet(address, Number(bits), family);
  return list;
}

const RESERVED_V4 = subnets(
  'ipv4',
  `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24
   192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3`,
);
const GLOBAL_V6 = subnets('ipv6', '2000::/3');
/** Teredo and 6to4 carry an IPv4 address inside, which can be a private one. */
const RESERVED_V6 = subnets('ipv6', '2001::/23 2001:db8::/32 2002::/16 3fff::/20');

export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !RESERVED_V4.check(address, 'ipv4');
  return isIP(address) === 6 && GLOBAL_V6.check(address, 'ipv6') && !RESERVED_V6.check(address, 'ipv6');
}

export class PrivateAddressError extends Error {
  constructor() {
    super(
      'That address is private or loopback. The operator can allow its host in ALLOW_PRIVATE_DESTINATIONS.',
    );
  }
}

export function allowsPrivateAddress(
  { hostname }: URL,
  { ALLOW_PRIVATE_DESTINATIONS: allowed }: Settings,
): boolean {
  return Array.isArray(allowed) ? allowed.includes(hostname) : allowed;
}

/**
 * Resolves a host, and throws if an address is private and not allowed. The caller must connect to the
 * returned addresses and not resolve the name again, because a second lookup could give a private one.
 */
export async function permittedAddresses(url: URL, settings: Settings): Promise<LookupAddress[]> {
  const addresses = await lookup(hostOf(url), { all: true });
  if (allowsPrivateAddress(url, settings) || addresses.every(({ address }) => isPublicAddress(address)))
    return addresses;
  throw new PrivateAddressError();
}
