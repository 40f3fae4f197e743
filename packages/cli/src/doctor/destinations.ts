import { counted } from '../common/output.ts';
import type { Target, TargetOptions } from '../profiles/index.ts';
import { withWidestAccess } from './pipeline.ts';
import { type CheckResult, ok, warning } from './result.ts';

/** It reads their last pings and sends none, since a test can page someone. It is silent if it can see none. */
export async function checkDestinations(target: Target, options: TargetOptions): Promise<CheckResult[]> {
  const items = await withWidestAccess(target, options, (client) =>
    client.call('GET /api/v1/destinations'),
  ).then(
    ({ body }) => body.items,
    () => [],
  );
  const failing = items.flatMap(({ id, name, last_ping }) =>
    last_ping && last_ping.status !== 'sent'
      ? warning(
          `${name} is failing: ${last_ping.detail}`,
          `Correct that, and run \`agent-center destination test ${id}\`.`,
        )
      : [],
  );
  if (failing.length > 0 || items.length === 0) return failing;
  return [ok(`Of ${counted(items.length, 'destination')}, none is failing.`)];
}
