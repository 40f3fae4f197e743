import type { RequestListener } from 'node:http';
import type { Route } from '@agent-center/contracts';
import { hideSecrets } from '@agent-center/secrets';
import express, { type ErrorRequestHandler, type Express, type Request, type RequestHandler } from 'express';
import helmet from 'helmet';
import type { Log } from '../process/log.ts';
import type { Runtime, Service } from '../process/service.ts';
import { UserError } from '../process/user-error.ts';
import type { Endpoint } from './endpoint.ts';
import { errorHandler, type MapError } from './error-handler.ts';
import { nothingAt } from './not-found.ts';
import { Problem } from './problem.ts';
import { pathOf, requestIdOf } from './request.ts';

const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: ["'self'"],
      imgSrc: ["'self'", 'data:'],
      objectSrc: ["'none'"],
      baseUri: ["'self'"],
      formAction: ["'self'"],
      frameAncestors: ["'none'"],
    },
  },
  // HSTS would affect every other site on the operator's domain, so it is left to their proxy.
  strictTransportSecurity: false,
  xFrameOptions: { action: 'deny' },
});

function wrongMethod(allowed: Route['method'][]): RequestHandler {
  return () => {
    const allow = allowed.join(', ');
    throw new Problem('method-not-allowed', `This path takes ${allow}.`, { headers: { allow } });
  };
}

function mount(app: Express, endpoints: Endpoint[]): void {
  const methods = new Map<string, Route['method'][]>();
  // Fixed paths go first, or /notifications/:id would take /notifications/facets.
  const hasParams = ({ route }: Endpoint): number => Number(route.path.includes(':'));
  for (const { route, serve } of endpoints.toSorted((a, b) => hasParams(a) - hasParams(b))) {
    // Express answers HEAD with the GET handler, so a link checker could otherwise trigger the side effect.
    if (route.unsafe) app.head(route.path, wrongMethod([route.method]));
    app[route.method.toLowerCase() as Lowercase<Route['method']>](route.path, serve);
    methods.set(route.path, [...(methods.get(route.path) ?? []), route.method]);
  }
  for (const [path, allowed] of methods) app.all(path, wrongMethod(allowed));
}

/** Logs each request. Only the path is logged, because a query, a header or a body can hold a secret. */
function withRequestLog(log: Log, listener: RequestListener): RequestListener {
  return (req, res) => {
    const request = { request_id: requestIdOf(res), method: req.method, path: hideSecrets(pathOf(req)) };
    const started = performance.now();
    res.once('close', () => {
      const ms = Math.round(performance.now() - started);
      log.debug({ ...request, status: res.statusCode, ms }, 'Answered a request');
    });
    listener(req, res);
  };
}

export function createApp(
  runtime: Runtime,
  services: readonly Service[],
  mapError: MapError,
): RequestListener {
  const handleError = errorHandler(runtime, mapError);
  const app = express().disable('x-powered-by').disable('etag');
  try {
    app.set('trust proxy', runtime.settings.TRUST_PROXY);
  } catch {
    throw new UserError(
      'TRUST_PROXY is not valid. Use a number of proxies, or their addresses and subnets with commas between.',
    );
  }

  app.use(securityHeaders);
  const endpoints = services.flatMap((service) => service.endpoints);
  mount(app, endpoints);
  for (const { pages } of services) if (pages) app.use(pages);
  app.use((req) => {
    throw nothingAt(pathOf(req));
  });
  app.use(((error, req, res, _next) => handleError(error, req, res)) satisfies ErrorRequestHandler);

  // Hot endpoints bypass Express, whose routing and per-request setup cost more than all the rest of a post.
  const hot = endpoints.filter((endpoint) => endpoint.hot);
  const listener: RequestListener = (req, res) => {
    const endpoint = hot.find(({ route }) => route.path === req.url && route.method === req.method);
    if (endpoint) endpoint.serve(req as Request, res).catch((error: unknown) => handleError(error, req, res));
    else app(req, res);
  };
  return runtime.log.isLevelEnabled('debug') ? withRequestLog(runtime.log, listener) : listener;
}
