import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

type Mishap = (req: IncomingMessage, res: ServerResponse) => void;

/** A proxy in front of a real server, on which a test makes things go wrong. It lasts for that test. */
export async function flakyRoad(serverUrl: string) {
  const pass = (req: IncomingMessage, onReply: (reply: IncomingMessage) => void) =>
    req.pipe(request(serverUrl + req.url, { method: req.method, headers: req.headers }, onReply));

  const mishaps: Mishap[] = [];
  let isClosed = false;
  const proxy = createServer((req, res) => {
    road.requests++;
    if (isClosed) return res.destroy();
    if (mishaps.length > 0) return mishaps.shift()(req, res);
    const upstream = pass(req, (reply) => reply.pipe(res.writeHead(reply.statusCode, reply.headers)));
    upstream.on('error', () => res.destroy());
    res.on('close', () => res.writableFinished || upstream.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());

  const road = {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    requests: 0,
    /** The next request takes effect, and its sender never learns of it. */
    losesNextReply: () => mishaps.push((req, res) => pass(req, (reply) => reply.resume() && res.destroy())),
    answersNext: (status: number, headers = {}) =>
      mishaps.push((_req, res) => res.writeHead(status, headers).end('From the proxy')),
    swallowsNext: () => mishaps.push(() => undefined),
    close() {
      isClosed = true;
      proxy.closeAllConnections();
    },
    open: () => void (isClosed = false),
  };
  return road;
}
