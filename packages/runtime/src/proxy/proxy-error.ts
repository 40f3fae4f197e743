import type { HttpProxy } from './choose-proxy.ts';

/** Its address is left out, since that can hold a password, and any reader sees the result of their device's test. */
export const describeProxy = ({ variable }: HttpProxy): string => `the proxy in ${variable}`;

function problemOf(status: number | undefined, target: string): [problem: string, cure: string] {
  if (status === undefined) return ['cannot be reached', 'Check its address, or name the host in NO_PROXY.'];
  if (status === 407)
    return [
      'wants a valid user name and password',
      'Give them in its address, as http://user:password@host:port.',
    ];
  if (status >= 500)
    return [
      `could not reach ${target}`,
      'Check the address. If it needs no proxy, name its host in NO_PROXY.',
    ];
  return [`refused to connect to ${target}`, 'Allow that at the proxy, or name the host in NO_PROXY.'];
}

/** The request got no further than the proxy. It is a TypeError, as every network failure of `fetch` is. */
export class ProxyError extends TypeError {
  readonly reason: string;
  readonly cure: string;

  constructor(
    proxy: HttpProxy,
    target: string,
    /** What the proxy answered, if it did. */
    readonly status?: number,
  ) {
    const [problem, cure] = problemOf(status, target);
    super(`The proxy in ${proxy.variable} ${problem}. ${cure}`);
    this.reason = `${describeProxy(proxy)} ${problem}`;
    this.cure = cure;
  }
}

/** The codes with which undici says that no connection or no tunnel came about. */
const NOT_CONNECTED = ['UND_ERR_CONNECT_TIMEOUT', 'UND_ERR_PRX_CONN'];

/** Finds the proxy's own failure in an error of undici, or among its causes. */
export function proxyErrorIn(error: unknown, proxy: HttpProxy, target: URL): ProxyError | undefined {
  if (!(error instanceof Error)) return undefined;
  const { message, code = '', syscall, cause } = error as NodeJS.ErrnoException;
  // undici gives the proxy's status only in its message.
  const [, status] = /^Proxy (?:response|Authentication Required) \(([2-5]\d\d)\)/.exec(message) ?? [];
  if (status) return new ProxyError(proxy, target.host, Number(status));
  // The proxy is the only host that is looked up or connected to.
  if (syscall === 'connect' || syscall === 'getaddrinfo' || NOT_CONNECTED.includes(code))
    return new ProxyError(proxy, target.host);
  return proxyErrorIn(error instanceof AggregateError ? error.errors[0] : cause, proxy, target);
}
