import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect, type Server } from 'node:net';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { onTestFinished } from 'vitest';
import type { Certificate } from './certificates.ts';

export const CLOSED_NETWORK = `--import=${new URL('closed-network.js', import.meta.url).href}`;

const PASSWORD = 'p@ss/word';
const AUTHORIZATION = `Basic ${btoa(`agents:${PASSWORD}`)}`;

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

const join = (socket, port: number) => pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined);

/**
 * Stands in for a forward proxy that wants a password. It looks no name up, and connects only to loopback: `routes`
 * gives a port there, or a status to answer with, for each "host:port". Any other gets 403.
 */
export async function startForwardProxy() {
  const asked: string[] = [];
  const routes: Record<string, { port?: number; status?: number }> = {};

  function routeOf(req, target: string) {
    asked.push(`${req.method} ${req.url}`);
    if (req.headers['proxy-authorization'] !== AUTHORIZATION) return { status: 407 };
    return routes[target] ?? { status: 403 };
  }

  const server = createServer((req, res) => {
    const { hostname, port: targetPort, pathname, search } = new URL(req.url);
    const { port, status } = routeOf(req, `${hostname}:${targetPort || 80}`);
    if (!port) return void res.writeHead(status).end();
    const { method, headers } = req;
    const onward = request({ host: '127.0.0.1', port, path: pathname + search, method, headers }, (reply) =>
      pipeline(reply, res.writeHead(reply.statusCode, reply.headers), () => undefined),
    );
    req.pipe(onward.on('error', () => res.destroy()));
  }).on('connect', (req, socket) => {
    const { port, status = 200 } = routeOf(req, req.url);
    socket.on('error', () => undefined).write(`HTTP/1.1 ${status} Proxy\r\n\r\n`);
    if (port) join(socket, port);
    else socket.end();
  });

  const address = `127.0.0.1:${await listen(server)}`;
  return {
    address,
    url: `http://agents:${encodeURIComponent(PASSWORD)}@${address}`,
    asked,
    routes,
    destroy: () => void server.close().closeAllConnections(),
  };
}

/** Puts TLS in front of a port on loopback, until the test ends. `names` are those that clients asked for. */
export async function withTls(port: number, { cert, key }: Certificate) {
  const names: unknown[] = [];
  const server = createTlsServer({ cert: readFileSync(cert), key: readFileSync(key) }, (socket) => {
    names.push(socket.servername);
    join(socket, port);
  });
  onTestFinished(() => void server.close());
  return { port: await listen(server), names };
}
