import type { ServerResponse } from 'node:http';
import { isRecord, type Route, shortName, unknownNames, warningsAbout } from '@agent-center/contracts';
import type { Request } from 'express';

/**
 * Names the query parameters that a route does not know in a header, which every kind of reply can carry, and
 * returns the warnings for a reply that is a JSON object.
 */
export function reportIgnoredQuery(req: Request, res: ServerResponse, route: Route): string[] | undefined {
  // Health checkers and identity providers add parameters of their own to public routes.
  if (!req.url.includes('?') || route.access === 'public') return undefined;
  const { query } = req;
  const known = route.query ?? {};
  const names = unknownNames(query, known).map((name) => encodeURIComponent(shortName(name)));
  if (names.length > 0) res.setHeader('x-ignored-parameters', names.join(', '));
  return warningsAbout(query, known, 'query parameter');
}

export function withWarnings(body: unknown, warnings: readonly string[]): unknown {
  if (!isRecord(body)) return body;
  return { ...body, warnings: [...((body.warnings as string[] | undefined) ?? []), ...warnings] };
}
