import type { Endpoint } from '@agent-center/runtime';
import type { ApiContext } from '../context.ts';
import { channelEndpoints } from './channels.ts';
import { deliveryEndpoints } from './deliveries.ts';
import { grantEndpoints } from './grants.ts';
import { guidanceEndpoints } from './guidance.ts';
import { historyEndpoints } from './history.ts';
import { surfaceEndpoints } from './surface/endpoints.ts';
import { taskEndpoints } from './tasks.ts';

export function awarenessEndpoints(context: ApiContext, closing: AbortSignal): Endpoint[] {
  return [
    ...surfaceEndpoints(context),
    ...historyEndpoints(context),
    ...channelEndpoints(context),
    ...grantEndpoints(context),
    ...guidanceEndpoints(context),
    ...taskEndpoints(context),
    ...deliveryEndpoints(context, closing),
  ];
}
