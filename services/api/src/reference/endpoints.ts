import { routes } from '@agent-center/contracts';
import { fullGuide, guide, skillFor } from '@agent-center/contracts/guide';
import { basePathOf, type Endpoint, publicUrlOf } from '@agent-center/runtime';
import type { ApiContext } from '../context.ts';
import { openApiDocument } from './openapi.ts';

export function referenceEndpoints({ on, settings }: ApiContext): Endpoint[] {
  let document: { openapi: string } | undefined;
  return [
    on(routes.getGuide, () => ({ status: 200, body: guide })),
    on(routes.getLlmsText, () => ({ status: 200, body: fullGuide })),
    on(routes.getSkill, ({ req }) => ({ status: 200, body: skillFor(publicUrlOf(req, settings)) })),
    on(routes.getOpenApi, () => ({
      status: 200,
      body: (document ??= openApiDocument(basePathOf(settings))),
    })),
  ];
}
