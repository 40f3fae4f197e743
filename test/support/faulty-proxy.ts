import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

type Fault = (req: IncomingMessage, res: ServerResponse) => void;

/** A proxy in front of a real server, into which a test injects faults. It lasts for that test. */
export async function faultyProxy(serverUrl: string) {
  const pass = (req: IncomingMessage, onReply: (reply: IncomingMessage) => void) =>
    req.pipe(request(serverUrl + req.url, { method: req.method, headers: req.headers }, onReply));

  const faults: Fault[] = [];
  let isClosed = false;
  const server = createServer((req, res) => {
    proxy.requests++;
    if (isClosed) return res.destroy();
    if (req.url === proxy.missingPath) req.url = '/api/v1/nothing';
    if (faults.length > 0) return faults.shift()(req, res);
    const upstream = pass(req, (reply) => reply.pipe(res.writeHead(reply.statusCode, reply.headers)));
    upstream.on('error', () => res.destroy());
    res.on('close', () => res.writableFinished || upstream.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());

  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: 0,
    /** A route that the server is to lack, as an earlier release would. */
    missingPath: undefined as string | undefined,
    /** The next request takes effect, and its sender never learns of it. */
    losesNextReply: () => faults.push((req, res) => pass(req, (reply) => reply.resume() && res.destroy())),
    answersNext: (status: number, headers = {}) =>
      faults.push((_req, res) => res.writeHead(status, headers).end('From the proxy')),
    ignoresNext: () => faults.push(() => undefined),
    close() {
      isClosed = true;
      server.closeAllConnections();
    },
    open: () => void (isClosed = false),
  };
  return proxy;
}
