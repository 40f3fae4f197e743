// Loaded before a server or a command, this puts it in a network that has no way out but a proxy. It knows only
// the names in TEST_HOSTS, asks no real DNS server, and can connect to nothing but loopback.
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import { isIP, Socket } from 'node:net';
import { callbackify } from 'node:util';

const HOSTS = { localhost: ['127.0.0.1'], ...JSON.parse(process.env.TEST_HOSTS ?? '{}') };
const failure = (code, syscall) => Object.assign(new Error(`${syscall} ${code}`), { code, syscall });

dns.promises.lookup = async (name, { all } = {}) => {
  const found = (isIP(name) ? [name] : HOSTS[name])?.map((address) => ({ address, family: isIP(address) }));
  if (!found) throw failure('ENOTFOUND', 'getaddrinfo');
  return all ? found : found[0];
};
dns.lookup = (name, options, done = options) =>
  callbackify(dns.promises.lookup)(name, options, (error, found) =>
    error || options.all ? done(error, found) : done(null, found.address, found.family),
  );
syncBuiltinESMExports();

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === 'object' ? first.host : second) ?? 'localhost';
  const addresses = isIP(host) ? [host] : (HOSTS[host] ?? []);
  if (addresses.every((address) => address === '127.0.0.1')) return connect.apply(this, args);
  process.nextTick(() => this.destroy(failure('ENETUNREACH', 'connect')));
  return this;
};

// The processes that this one starts are in the same network.
process.env.NODE_OPTIONS = `--import=${import.meta.url}`;
