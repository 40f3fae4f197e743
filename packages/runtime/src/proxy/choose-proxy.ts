import { UserError } from '../process/user-error.ts';

export interface HttpProxy {
  url: URL;
  /** The variable that named it, for messages. */
  variable: string;
}

/** A proxy would take these for itself. They are written as entries of NO_PROXY. */
const THIS_MACHINE = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0', '::'];

// An import would load BlockList at once, and so slow the start of every hook, with or without a proxy.
const net = process.getBuiltinModule('node:net');
const { isIP } = net;

export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$/g, '');

/** The name in lower case comes first, as in curl. An empty value counts as unset. */
function readVariable(env: NodeJS.ProcessEnv, name: string): { variable: string; value: string } | undefined {
  return [name.toLowerCase(), name.toUpperCase()]
    .map((variable) => ({ variable, value: env[variable]?.trim() ?? '' }))
    .find(({ value }) => value);
}

/** `subnet` is in CIDR notation, or is one address. */
function isInSubnet(address: string, subnet: string): boolean {
  const [network = '', prefix] = subnet.split('/');
  const [family, maxBits] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const bits = prefix ? Number(prefix) : maxBits;
  if (!isIP(network) || !Number.isInteger(bits) || bits < 0 || bits > maxBits) return false;
  const list = new net.BlockList();
  list.addSubnet(network, bits, family);
  return list.check(address, isIP(address) === 4 ? 'ipv4' : 'ipv6');
}

/** Whether an entry of NO_PROXY covers the address. A name covers its subdomains, and is never looked up. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const [, pattern = entry, port] = /^(\[.+\]|[^:]+):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  const host = hostOf(url).replace(/\.$/, '');
  if (isIP(host)) return isInSubnet(host, pattern.replace(/[[\]]/g, ''));
  return `.${host}`.endsWith(`.${pattern.replace(/^\*?\.|\.$/g, '')}`);
}

/** The proxy that HTTP_PROXY or HTTPS_PROXY names for an address, unless it is loopback or in NO_PROXY. */
export function proxyFor(target: string | URL, env = process.env): HttpProxy | undefined {
  const url = new URL(target);
  const given = readVariable(env, `${url.protocol.slice(0, -1)}_proxy`);
  if (!given) return undefined;
  const exempt =
    readVariable(env, 'no_proxy')
      ?.value.toLowerCase()
      .match(/[^\s,;]+/g) ?? [];
  if ([...THIS_MACHINE, ...exempt].some((entry) => covers(entry, url))) return undefined;

  const { variable, value } = given;
  const proxy = URL.parse(value.includes('://') ? value : `http://${value}`);
  // A path is the sign of a password with a bare / or # in it, whose start would be taken for a host and a port.
  if (proxy && /^https?:$/.test(proxy.protocol) && proxy.pathname + proxy.search + proxy.hash === '/')
    return { url: proxy, variable };
  // The value is not quoted, since it can hold a password.
  throw new UserError(
    `${variable} is not valid. Use an http:// or https:// address, such as http://proxy.example.com:3128, with any password percent-encoded. To go without a proxy, name ${url.hostname} in NO_PROXY.`,
  );
}
