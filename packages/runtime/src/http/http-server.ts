import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../async/within.ts';
import { basePathOf, type Settings } from '../settings/fields.ts';
import { listen } from './listen.ts';
import { sendProblem, unavailable } from './problem.ts';
import { assignRequestId, pathOf } from './request.ts';

/**
 * This is longer than the idle timeout of common load balancers, so that they close a connection before we
 * do.
 */
const KEEP_ALIVE_MS = 75_000;
const START_WAIT_MS = 15_000;
const DRAIN_MS = 15_000;

/**
 * The HTTP server of a process. It listens before the services start, so that a port in use is reported
 * at once and liveness probes pass during a long migration.
 */
export class HttpServer {
  readonly #server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (req, res) => this.#receive(req, res));
  readonly #basePath: string;
  #app: RequestListener | undefined;
  #markOpen!: () => void;
  readonly #opened = new Promise<void>((resolve) => (this.#markOpen = resolve));
  #draining = false;

  constructor(
    private readonly settings: Settings,
    private readonly servesDashboard = true,
  ) {
    this.#basePath = basePathOf(settings);
  }

  listen(): Promise<number> {
    return listen(this.#server, this.settings.HOST, this.settings.PORT, '--port or PORT');
  }

  open(app: RequestListener): void {
    this.#app = app;
    this.#markOpen();
  }

  /** Fails readiness, then goes on serving while load balancers notice. */
  async announceClosing(delayMs: number): Promise<void> {
    this.#draining = true;
    await sleep(delayMs);
  }

  /** Stops accepting connections, and waits for the requests in flight. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    const sweep = setInterval(() => this.#server.closeIdleConnections(), 50);
    await within(DRAIN_MS, closed);
    clearInterval(sweep);
    this.#server.closeAllConnections();
  }

  #receive(req: IncomingMessage, res: ServerResponse): void {
    assignRequestId(req, res);
    if (this.#draining) res.setHeader('connection', 'close');
    if (this.#basePath) this.#stripBasePath(req);

    const path = pathOf(req);
    if (path === '/healthz' || path === '/readyz') this.#answerProbe(req, res, path);
    else if (path === '/' && this.#isDefaultHealthCheck(req)) this.#answerProbe(req, res, '/readyz');
    else if (this.#app) this.#app(req, res);
    else void this.#holdUntilOpen(req, res);
  }

  /**
   * Cloud load balancers check `/` unless they are told otherwise. A post that was sent there by mistake must
   * still fail.
   */
  #isDefaultHealthCheck({ method }: IncomingMessage): boolean {
    return !this.servesDashboard && (method === 'GET' || method === 'HEAD');
  }

  /** Removes the base path if it is present, because some proxies strip it and others do not. */
  #stripBasePath(req: IncomingMessage): void {
    if (!`${pathOf(req)}/`.startsWith(`${this.#basePath}/`)) return;
    const rest = req.url?.slice(this.#basePath.length) ?? '';
    req.url = rest.startsWith('/') ? rest : `/${rest}`;
  }

  /**
   * Readiness ignores Postgres and Redis, so that an outage of either does not take every replica out of
   * service.
   */
  #answerProbe(req: IncomingMessage, res: ServerResponse, path: string): void {
    if (path === '/readyz' && (this.#draining || !this.#app)) {
      sendProblem(
        req,
        res,
        unavailable(this.#draining ? 'This replica is shutting down.' : 'This replica is starting.'),
      );
    } else {
      res.writeHead(200, { 'content-type': 'application/json' }).end('{"status":"ok"}');
    }
  }

  async #holdUntilOpen(req: IncomingMessage, res: ServerResponse): Promise<void> {
    await within(START_WAIT_MS, this.#opened);
    if (this.#app) this.#app(req, res);
    else sendProblem(req, res, unavailable('This replica is waiting for its database. Try again shortly.'));
  }
}
