import { z } from 'zod';
import { route } from './route.ts';

const markdown = {
  method: 'GET',
  access: 'public',
  responses: { 200: { description: 'Markdown', contentType: 'text/markdown', schema: z.string() } },
} as const;

export const guideRoutes = {
  getGuide: route({
    ...markdown,
    path: '/api/v1/guide.md',
    summary: 'The guide that teaches a model to post well',
  }),
  getLlmsText: route({ ...markdown, path: '/llms.txt', summary: 'The full guide, with examples and limits' }),
  getSkill: route({ ...markdown, path: '/api/v1/skill.md', summary: 'The skill that an agent installs' }),
  getOpenApi: route({
    method: 'GET',
    path: '/openapi.json',
    access: 'public',
    summary: 'This reference, as OpenAPI',
    responses: { 200: { description: 'The document', schema: z.looseObject({ openapi: z.string() }) } },
  }),
};

export const mcpRoutes = {
  mcp: route({
    method: 'POST',
    path: '/mcp',
    access: 'agent',
    summary: 'Speak the Model Context Protocol: Streamable HTTP, stateless',
    body: z.unknown().describe('One JSON-RPC message'),
    responses: {
      200: { description: 'The JSON-RPC reply', schema: z.unknown() },
      202: { description: 'A notification was taken' },
    },
  }),
};
