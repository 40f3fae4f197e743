import { type Access, ProblemDocument, type Route, routeGroups } from '@agent-center/contracts';
import { z } from 'zod';
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
} from 'zod-openapi';

const SCHEMES: Record<Access, string[]> = {
  public: [],
  anyone: ['agentToken', 'viewerToken', 'session'],
  agent: ['agentToken'],
  emitter: ['agentToken'],
  listener: ['agentToken', 'viewerToken', 'session'],
  reader: ['viewerToken', 'session'],
  'full-reader': ['viewerToken', 'session'],
  responder: ['viewerToken', 'session'],
  'full-responder': ['viewerToken', 'session'],
  'fleet-admin': ['viewerToken', 'session'],
  admin: ['session'],
};

function problemsOf({
  access,
  params,
  query,
  body,
  bodyIs,
  strict,
  problems,
}: Route): Partial<Record<number, string>> {
  return {
    ...(access !== 'public' && { 401: 'The credential is missing, unknown or of the wrong kind' }),
    ...(['admin', 'fleet-admin', 'responder', 'full-responder', 'full-reader', 'listener'].includes(
      access,
    ) && {
      403: 'The credential is not granted this',
    }),
    ...(params && { 404: 'Nothing that you may see has that id' }),
    ...(body && !bodyIs && { 400: 'The body is not JSON' }),
    ...(body && { 413: 'The body is too large' }),
    ...((body ?? query ?? strict) && { 422: 'A field is not valid: errors names it' }),
    ...problems,
  };
}

function operationOf(name: string, route: Route, tag: string): ZodOpenApiOperationObject {
  const responses: Record<string, ZodOpenApiResponseObject> = {};
  for (const [status, { description, schema, contentType }] of Object.entries(route.responses)) {
    const hasBody = schema ?? contentType;
    responses[status] = {
      description,
      ...(hasBody && { content: { [contentType ?? 'application/json']: { schema: schema ?? z.string() } } }),
    };
  }
  for (const [status, description = ''] of Object.entries(problemsOf(route))) {
    responses[status] = { description, content: { 'application/problem+json': { schema: ProblemDocument } } };
  }
  return {
    operationId: name,
    summary: route.summary,
    description: route.description,
    tags: [tag],
    security: SCHEMES[route.access]
      .filter((scheme) => !route.unsafe || scheme !== 'session')
      .map((scheme) => ({ [scheme]: [] })),
    requestParams: {
      path: z.object(route.params ?? {}),
      query: z.object(route.query ?? {}),
      header: z.object(route.headers ?? {}),
    },
    requestBody: route.body && {
      required: true,
      content: { [route.bodyIs ? 'text/plain' : 'application/json']: { schema: route.body } },
    },
    responses,
  };
}

/** The document covers every service, because all routes are declared in the contracts package. */
export function openApiDocument(basePath: string): { openapi: string } {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, group] of Object.entries(routeGroups)) {
    for (const [name, route] of Object.entries<Route>(group)) {
      const path = route.path.replace(/:(\w+)/g, '{$1}');
      paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(name, route, tag) };
    }
  }
  return createDocument({
    openapi: '3.1.0',
    info: {
      title: 'Agent Center',
      version: 'v1',
      description: 'One feed for what your agents did and what waits on a person.',
    },
    servers: [{ url: basePath || '/' }],
    tags: Object.keys(routeGroups).map((name) => ({ name })),
    paths,
    components: {
      securitySchemes: {
        agentToken: { type: 'http', scheme: 'bearer', description: 'an_…, from `agent-center agent add`' },
        viewerToken: { type: 'http', scheme: 'bearer', description: 'anv_…, from `agent-center viewer add`' },
        session: {
          type: 'apiKey',
          in: 'cookie',
          name: 'agent_center_session',
          description: 'Set by signing in',
        },
      },
    },
  });
}
